/** Does something after the first frame, or after `timeout` ms at the latest. Returns the way to call it off. */
export function whenIdle(work: () => void, timeout = 500): () => void {
  const id = requestIdleCallback(work, { timeout });
  return () => cancelIdleCallback(id);
}
