import { z } from 'zod';
import type { SettingsProblem } from './settings.ts';

const setForm = z.object({
  /** Its name in the text. A new set has none. */
  was: z.string().optional(),
  name: z.string(),
  description: z.string(),
  icon: z.string(),
  tools: z.array(z.string()),
});
export type SetForm = z.infer<typeof setForm>;

/** A file that is being edited: its text, and while the form is shown, what the form makes of its sets. */
export const toolSetDraft = z.object({
  path: z.string(),
  /** Of the file when it was opened. */
  version: z.string(),
  text: z.string(),
  sets: z.array(setForm).optional(),
});
export type ToolSetDraft = z.infer<typeof toolSetDraft>;

export const toolSetRequests = {
  'toolSets.files': z.undefined(),
  'toolSets.new': z.object({ name: z.string(), inWorkspace: z.boolean() }),
  'toolSets.open': z.string(),
  'toolSets.check': toolSetDraft,
  'toolSets.save': toolSetDraft,
};

export interface ToolSetResponses {
  'toolSets.files': { path: string; name: string; inWorkspace: boolean; sets: string[] }[];
  /** The file is made when this is saved. */
  'toolSets.new': ToolSetDraft;
  /** It has `sets` unless the text has a syntax error. */
  'toolSets.open': ToolSetDraft;
  /** `draft` has the form's changes in its text, to which the lines refer. */
  'toolSets.check': { draft: ToolSetDraft; problems: SettingsProblem[] };
  /** Null, with nothing written, if the file has changed since it was opened. */
  'toolSets.save': ToolSetDraft | null;
}
