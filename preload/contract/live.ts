import type { LiveState } from './chat.ts';
import type { Prose } from './models.ts';

export const AT_REST: LiveState = {
  queued: [],
  confirmation: null,
  inquiry: null,
  progress: null,
  status: null,
  waitingFor: [],
  retry: null,
  writingCall: null,
};

/** Adds streamed text to a reply in the making. */
export function extendDraft(draft: readonly Prose[], part: Prose): Prose[] {
  const last = draft.at(-1);
  return last?.type === part.type ? draft.with(-1, { type: part.type, text: last.text + part.text }) : [...draft, part];
}
