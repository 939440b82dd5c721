import type { Approval, Level, Offer, Reason, Scope, Verdict } from '../../preload/contract/permissions.ts';
import type { SettingSource } from '../../preload/contract/settings.ts';
import type { Settings } from '../settings/resolve.ts';
import { EVERY_FILE } from '../settings/schema.ts';
import { contains } from '../workspace/paths.ts';
import { editRule } from './edit-rules.ts';
import type { Fact, FileFact } from './facts.ts';

export interface Rules {
  settings: Settings;
  level: Level;
  /** The saved approvals that hold in this chat. */
  approvals: readonly Offer[];
}

/** A call as the gate sees it. `toolNames` are all the names by which a setting may refer to its tool. */
export interface Call {
  toolNames: readonly string[];
  facts: readonly Fact[];
}

type Finding = Omit<Reason, 'subject'>;

const allowed = (text: string): Finding => ({ outcome: 'allowed', text });
const flagged = (text: string): Finding => ({ outcome: 'flagged', text });
const uncovered = (text: string): Finding => ({ outcome: 'uncovered', text });

const sourceWords: Record<SettingSource, string> = {
  default: 'the defaults',
  user: 'your settings',
  workspace: 'this workspace’s settings',
  policy: 'your organisation’s policy',
};
const scopeWords: Record<Scope, string> = { chat: 'for this chat', workspace: 'for this workspace', always: 'always' };

/** The one decision behind every card and every call that runs unasked. It looks at nothing but its arguments. */
export function decide(call: Call, rules: Rules): Verdict {
  const reasons = call.facts.map((fact) => ({
    subject: subjectOf(fact),
    ...(alwaysAsks(fact, call, rules.settings) ?? allowAll(rules) ?? judge(fact, rules)),
  }));
  return { decision: reasons.every(({ outcome }) => outcome === 'allowed') ? 'allow' : 'ask', reasons };
}

function subjectOf(fact: Fact): string {
  if (fact.kind === 'run') return fact.commandLine;
  return fact.kind === 'input' ? fact.program : fact.subject;
}

export function allowAllMode(settings: Settings): 'everywhere' | 'per-chat' | 'forbidden' {
  const { value, source } = settings['chat.tools.global.autoApprove'];
  if (value) return 'everywhere';
  return source === 'policy' ? 'forbidden' : 'per-chat';
}

/** What no level, rule or approval overrides. */
function alwaysAsks(fact: Fact, { toolNames }: Call, settings: Settings): Finding | undefined {
  for (const name of toolNames) {
    const eligible = settings['chat.tools.eligibleForAutoApproval'].get(name);
    if (eligible?.value === false) {
      return flagged(`This tool always asks (chat.tools.eligibleForAutoApproval in ${sourceWords[eligible.source]})`);
    }
  }
  const commands = settings['chat.tools.terminal.enableAutoApprove'];
  if ((fact.kind === 'run' || fact.kind === 'input') && !commands.value) {
    return flagged(`Commands always ask (chat.tools.terminal.enableAutoApprove in ${sourceWords[commands.source]})`);
  }
  if (fact.kind === 'write' && fact.configuresBelay) return flagged('Configures Belay itself, so it always asks');
  if (fact.kind === 'unresolved') return uncovered(`Where it leads is unknown: ${fact.why}`);
  const broken = settings.problems.find((problem) => problem.suspendsApprovals);
  if (broken && !isOrdinaryRead(fact)) {
    return flagged(`Auto-approval is off until line ${broken.line} of ${broken.file} is mended`);
  }
  return undefined;
}

function isOrdinaryRead(fact: Fact): boolean {
  if (fact.kind === 'terminal') return true;
  return fact.kind === 'read' && !fact.secret && (fact.place === 'workspace' || fact.place === 'output');
}

function allowAll({ settings, level }: Rules): Finding | undefined {
  const mode = allowAllMode(settings);
  if (mode === 'everywhere') return allowed('Allow all is on everywhere (chat.tools.global.autoApprove)');
  return mode === 'per-chat' && level === 'all' ? allowed('Allow all is on for this chat') : undefined;
}

function judge(fact: Fact, rules: Rules): Finding {
  if (fact.kind === 'read' || fact.kind === 'write') return judgeFile(fact, rules);
  if (fact.kind === 'input') return uncovered('Typed text can make a program do anything, so no rule covers it');
  if (fact.kind === 'terminal')
    return allowed(fact.owner === 'chat' ? 'A terminal of this chat' : 'Only reads your terminal in Belay');
  const saved = rules.approvals.find(
    ({ scope, approval }) =>
      fact.kind === 'run' &&
      approval.kind === 'command' &&
      approval.line === fact.commandLine &&
      (scope === 'always' || approval.cwd === fact.cwd),
  );
  return saved ? byApproval('this command', saved) : uncovered('You have not approved this command');
}

function byApproval(what: string, { scope }: Offer): Finding {
  return allowed(scope === 'always' ? `You always allow ${what}` : `You allowed ${what} ${scopeWords[scope]}`);
}

function judgeFile(fact: FileFact, { settings, approvals }: Rules): Finding {
  const rule = fact.kind === 'write' ? editRule(fact.names, settings) : undefined;
  if (rule === 'unusable') return uncovered('A glob in chat.tools.edits.autoApprove is too long or too slow to match');
  const written = rule && rule.source !== 'default' && !(rule.value && rule.glob === EVERY_FILE) ? rule : undefined;
  const ruleWords = written && `${written.glob} (chat.tools.edits.autoApprove in ${sourceWords[written.source]})`;
  if (written?.value === false) return flagged(`Matches ${ruleWords}`);

  const file = approvals.find(({ approval }) => approval.kind === 'file' && covers(approval, fact));
  if (file) return byApproval('this file', file);
  if (written && fact.place === 'workspace') return allowed(`Allowed by ${ruleWords}`);
  if (fact.secret) return flagged('May hold keys or passwords');
  if (rule?.value === false) return flagged('A protected file: it can make code run or steer an agent');
  if (fact.place === 'workspace') return allowed('Inside the workspace');
  if (fact.place === 'output') return allowed('Output of a command in this chat');
  if (fact.place === 'home') return flagged('A personal or system settings file');

  const folder = approvals.find(({ approval }) => approval.kind === 'folder' && covers(approval, fact));
  return folder ? byApproval('this folder', folder) : uncovered('Outside the workspace');
}

/** Who may write a file may also read it, unless it holds secrets. */
function covers(approval: Approval, { kind, real, secret }: FileFact): boolean {
  if (approval.kind === 'command' || (approval.access !== kind && (kind === 'write' || secret))) return false;
  return approval.kind === 'file' ? approval.path === real : contains(approval.path, real);
}
