import { z } from 'zod';

/** What is shown until the user has dealt with it once. */
export const notice = z.enum(['allowAllWarning', 'skippedSetup', 'importOffer']);

export type SettingSource = 'default' | 'user' | 'workspace' | 'policy';

/** One value from a file: a whole setting, or one entry of a setting that is a table. */
export const assignment = z.object({ key: z.string(), entry: z.string().optional(), value: z.unknown() });
export type Assignment = z.infer<typeof assignment>;

export interface SettingsProblem {
  file: string;
  line: number;
  message: string;
  /** The mistake may hide a restriction, so nothing is approved automatically until it is mended. */
  suspendsApprovals: boolean;
}
