import { z } from 'zod';
import { messageOf } from '../../preload/contract/errors.ts';
import { withinTimeLimit } from './bounded-regex.ts';

/** The value of an entry in `chat.tools.terminal.autoApprove`. Null cancels an inherited rule. */
export const commandRule = z.union(
  [z.boolean(), z.null(), z.object({ approve: z.boolean(), matchCommandLine: z.boolean().optional() })],
  {
    error: 'expected true, false, null or { "approve": true or false, "matchCommandLine": true or false }',
  },
);
export type CommandRuleValue = z.infer<typeof commandRule>;

export const approves = (value: CommandRuleValue): boolean | undefined =>
  typeof value === 'boolean' ? value : value?.approve;

export const matchesLine = (value: CommandRuleValue | undefined): boolean =>
  typeof value === 'object' && value?.matchCommandLine === true;

/** A key is a regular expression in slashes, or else whole words. `mistake` says why it can never work. */
export function readKey(key: string): { pattern?: RegExp; mistake?: string } {
  const [, source, flags = ''] = /^\/(.+)\/([dgimsuvy]*)$/s.exec(key) ?? [];
  if (source === undefined) {
    if (!key.trim()) return { mistake: 'an empty key matches nothing' };
    const starred = /(^|[\s:])\*$/.test(key.trim());
    return starred
      ? { mistake: '* is no wildcard. A key covers whatever follows it, and "/.*/" covers every command' }
      : {};
  }
  try {
    // With `g` or `y`, a pattern would remember where it last matched.
    const pattern = new RegExp(flags.includes('y') ? `^(?:${source})` : source, flags.replace(/[gy]/g, ''));
    const matchesAll = source !== '.*' && withinTimeLimit(() => pattern.test(''));
    return matchesAll
      ? { mistake: 'it matches the empty text, and so perhaps every command. Write "/.*/" if that is meant' }
      : { pattern };
  } catch (error) {
    return { mistake: messageOf(error) };
  }
}
