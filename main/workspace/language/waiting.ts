/** Runs a job that gives up when its signal fires, and tells whether it ended in time. */
export async function within(
  ms: number,
  signal: AbortSignal,
  job: (signal: AbortSignal) => Promise<unknown>,
): Promise<boolean> {
  const deadline = AbortSignal.timeout(ms);
  try {
    await job(AbortSignal.any([signal, deadline]));
    return true;
  } catch (error) {
    if (signal.aborted || !deadline.aborted) throw error;
    return false;
  }
}
