import { z } from 'zod';
import type { CallLabel } from '../../../preload/contract/chat.ts';
import { absolutePath, displayPath } from '../../workspace/paths.ts';
import type { PreparedCall, ToolContext } from '../tool.ts';

export const pathInput = z
  .string()
  .min(1)
  .max(32_767)
  .refine((path) => !path.includes('\0'), 'A path cannot hold a NUL character');

export interface Target {
  path: string;
  shown: string;
}

export function targetOf(written: string, { root }: ToolContext): Target {
  const path = absolutePath(written, root);
  return { path, shown: displayPath(path, root) };
}

/** The parts that all calls which read one file or folder have in common. */
export function reading({ path, shown }: Target, question: string, label: CallLabel): Omit<PreparedCall, 'run'> {
  return { effects: [{ kind: 'read', path }], label, question, preview: () => ({ kind: 'file', path: shown }) };
}
