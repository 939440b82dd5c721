import { type ToolSetDraft, toolSetDraft } from '../../preload/contract/tool-sets.ts';

const KEY = 'unsavedToolSets.v1';

/** The edits that the dialog held when the window closed. */
export function unsavedDraft(): ToolSetDraft | undefined {
  return toolSetDraft.safeParse(JSON.parse(localStorage.getItem(KEY) ?? 'null')).data;
}

export function keepUnsaved(draft: ToolSetDraft | undefined): void {
  if (draft) localStorage.setItem(KEY, JSON.stringify(draft));
  else localStorage.removeItem(KEY);
}
