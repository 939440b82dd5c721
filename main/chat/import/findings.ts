import type { ImportItem, LeftOut } from '../../../preload/contract/import.ts';
import type { Assignment, SettingsProblem } from '../../../preload/contract/settings.ts';
import type { DeclaredInput } from '../../mcp/snippet.ts';
import { readJsonc } from '../../settings/jsonc-file.ts';

/** What each kind of item writes. It can hold tokens, so it stays in the main process. */
export interface Changes {
  setting: Assignment;
  server: { group: string; entry: object; inputs: { input: DeclaredInput; value?: string }[] };
  file: string;
}

export type Planned<Kind extends keyof Changes = keyof Changes> = {
  [Each in Kind]: Omit<ImportItem, 'id'> & { kind: Each; change: Changes[Each] };
}[Kind];

export interface Findings {
  items: Planned[];
  leftOut: LeftOut[];
}

export const ALREADY_HERE = 'Already in Belay.';
export const TOKENS_HIDDEN = 'What looks like a token is hidden here, and copied as it is.';

export const sameAsIn = (label: string): string => `The same as in ${label}.`;

export const mistake = ({ file, line, message }: Omit<SettingsProblem, 'suspendsApprovals'>): LeftOut => ({
  what: file,
  line,
  why: message,
});

/** Why nothing can be added to a file of Belay's own, if that is so. */
export function whyClosed(file: string): string | undefined {
  const { error } = readJsonc(file);
  return error && `Mend ${file} first. Line ${error.line}: ${error.message}.`;
}
