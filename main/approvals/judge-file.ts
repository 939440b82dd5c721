import type { Approval } from '../../preload/contract/permissions.ts';
import { EVERY_FILE } from '../settings/schema.ts';
import { contains } from '../workspace/paths.ts';
import { editRule } from './edit-rules.ts';
import type { FileFact } from './file-facts.ts';
import { allowed, byApproval, type Finding, firm, flagged, type Rules, sourceWords, uncovered } from './findings.ts';

export function judgeFile(fact: FileFact, { settings, approvals }: Rules): Finding {
  const rule = fact.kind === 'write' ? editRule(fact.names, settings) : undefined;
  if (rule === 'unusable')
    return { ...uncovered('A glob in chat.tools.edits.autoApprove is too long or too slow to match'), firm: true };
  const written = rule && rule.source !== 'default' && !(rule.value && rule.glob === EVERY_FILE) ? rule : undefined;
  const ruleWords = written && `${written.glob} (chat.tools.edits.autoApprove in ${sourceWords[written.source]})`;
  if (written?.value === false) return firm(`Matches ${ruleWords}`);

  const file = approvals.find(({ approval }) => approval.kind === 'file' && covers(approval, fact));
  if (file) return byApproval('this file', file);
  if (written && fact.place === 'workspace') return allowed(`Allowed by ${ruleWords}`);
  if (fact.secret) return flagged('May hold keys or passwords');
  if (rule?.value === false) return flagged('A protected file: it can make code run or steer an agent');
  if (fact.place === 'workspace') return allowed('Inside the workspace');
  if (fact.place === 'output') return allowed('Output of a command in this chat');
  if (fact.place === 'guide') return allowed('One of your own skills or instruction files');
  if (fact.place === 'home') return flagged('A personal or system settings file');

  const folder = approvals.find(({ approval }) => approval.kind === 'folder' && covers(approval, fact));
  return folder ? byApproval('this folder', folder) : uncovered('Outside the workspace');
}

/** Who may write a file may also read it, unless it holds secrets. */
function covers(approval: Approval, { kind, real, secret }: FileFact): boolean {
  if (!('access' in approval) || (approval.access !== kind && (kind === 'write' || secret))) return false;
  return approval.kind === 'file' ? approval.path === real : contains(approval.path, real);
}
