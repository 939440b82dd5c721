import type { Level, Offer, Reason, Scope } from '../../preload/contract/permissions.ts';
import type { SettingSource } from '../../preload/contract/settings.ts';
import type { Settings } from '../settings/resolve.ts';

export interface Rules {
  settings: Settings;
  level: Level;
  /** The saved approvals that hold in this chat. */
  approvals: readonly Offer[];
  trustedDomains?: readonly string[];
}

/** `firm` marks a question that a user, workspace or policy asked for, which no saved approval answers. */
export type Finding = Pick<Reason, 'outcome' | 'text' | 'rule' | 'by'> & { firm?: true };

export const allowed = (text: string): Finding => ({ outcome: 'allowed', text });
export const flagged = (text: string): Finding => ({ outcome: 'flagged', text });
export const firm = (text: string): Finding => ({ outcome: 'flagged', text, firm: true });
export const uncovered = (text: string): Finding => ({ outcome: 'uncovered', text });

export const isAllowed = ({ outcome }: Pick<Finding, 'outcome'>): boolean => outcome === 'allowed';

export const sourceWords: Record<SettingSource, string> = {
  default: 'the defaults',
  user: 'your settings',
  workspace: 'this workspace’s settings',
  policy: 'your organisation’s policy',
};

const scopeWords: Record<Scope, string> = { chat: 'for this chat', workspace: 'for this workspace', always: 'always' };

export function byApproval(what: string, { scope }: Offer): Finding {
  const text = scope === 'always' ? `You always allow ${what}` : `You allowed ${what} ${scopeWords[scope]}`;
  return { ...allowed(text), by: 'approval' };
}
