import type { Prose } from './models.ts';

/** Adds streamed text to a reply in the making. */
export function extendDraft(draft: readonly Prose[], part: Prose): Prose[] {
  const last = draft.at(-1);
  return last?.type === part.type ? draft.with(-1, { type: part.type, text: last.text + part.text }) : [...draft, part];
}
