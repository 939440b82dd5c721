import type { Reason, Verdict } from '../../preload/contract/permissions.ts';
import type { Settings } from '../settings/resolve.ts';
import { type Fact, filesOf } from './facts.ts';
import { allowed, type Finding, flagged, isAllowed, type Rules, sourceWords, uncovered } from './findings.ts';
import { judgeCommand } from './judge-command.ts';
import { judgeFile } from './judge-file.ts';
import { judgeHost } from './judge-host.ts';
import { judgeLanguageServer } from './judge-language-server.ts';
import { judgeTool } from './judge-tool.ts';
import { judgeUrl } from './judge-url.ts';

/** A call as the gate sees it. `toolNames` are all the names by which a setting may refer to its tool. */
export interface Call {
  toolNames: readonly string[];
  facts: readonly Fact[];
}

/** The one decision behind every card and every call that runs unasked. It looks at nothing but its arguments. */
export function decide(call: Call, rules: Rules): Verdict {
  const reasons = call.facts.flatMap((fact): Reason[] => {
    const overriding = alwaysAsks(fact, call, rules.settings) ?? allowAll(rules);
    const found = overriding ? [overriding] : judge(fact, rules);
    return found.map(({ firm: _firm, ...finding }) => ({ subject: subjectOf(fact), ...finding }));
  });
  const where = call.facts.find((fact) => fact.kind === 'run')?.placement?.where;
  const unasked = where === 'inside' ? 'sandbox' : 'allow';
  return {
    decision: reasons.every(isAllowed) ? unasked : 'ask',
    ...(where && { runs: where === 'inside' ? where : 'outside' }),
    reasons,
  };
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
  if (fact.kind === 'fetch' && fact.secret) return flagged(`It holds the secret ${fact.secret}, so it always asks`);
  const isResponse = (fact.kind === 'fetch' ? fact.step : fact.kind) === 'response';
  // The setting is about running a tool, which has happened by the time of its response.
  for (const name of isResponse ? [] : toolNames) {
    const eligible = settings['chat.tools.eligibleForAutoApproval'].get(name);
    if (eligible?.value === false) {
      return flagged(`This tool always asks (chat.tools.eligibleForAutoApproval in ${sourceWords[eligible.source]})`);
    }
  }
  const commands = settings['chat.tools.terminal.enableAutoApprove'];
  if ((fact.kind === 'run' || fact.kind === 'input') && !commands.value) {
    return flagged(`Commands always ask (chat.tools.terminal.enableAutoApprove in ${sourceWords[commands.source]})`);
  }
  const own = filesOf(fact).find(({ configuresBelay }) => configuresBelay);
  if (own)
    return flagged(
      `${own === fact ? 'Configures' : `Writes ${own.subject}, which configures`} Belay itself, so it always asks`,
    );
  if (fact.kind === 'unresolved') return uncovered(`Where it leads is unknown: ${fact.why}`);
  const broken = settings.problems.find((problem) => problem.suspendsApprovals);
  if (broken && !isOrdinaryRead(fact)) {
    return flagged(`Auto-approval is off until line ${broken.line} of ${broken.file} is mended`);
  }
  return undefined;
}

function isOrdinaryRead(fact: Fact): boolean {
  if (fact.kind === 'terminal' || fact.kind === 'chat') return true;
  return fact.kind === 'read' && !fact.secret && ['workspace', 'output', 'guide'].includes(fact.place);
}

export function allowAll({ settings, level }: Rules): Finding | undefined {
  const mode = allowAllMode(settings);
  if (mode === 'forbidden' || (mode === 'per-chat' && level !== 'all')) return undefined;
  const where = mode === 'everywhere' ? 'everywhere (chat.tools.global.autoApprove)' : 'for this chat';
  return { ...allowed(`Allow all is on ${where}`), by: 'allow-all' };
}

function judge(fact: Fact, rules: Rules): Finding[] {
  switch (fact.kind) {
    case 'read':
    case 'write':
      return [judgeFile(fact, rules)];
    case 'run':
      return judgeCommand(fact, rules);
    case 'call':
    case 'response':
      return [judgeTool(fact, rules)];
    case 'fetch':
      return [judgeUrl(fact, rules)];
    case 'connect':
      return [judgeHost(fact.subject, rules)];
    case 'chat':
      return [allowed('Touches nothing outside this chat by itself')];
    case 'language-server':
      return [judgeLanguageServer(fact, rules)];
    case 'sample':
      return [uncovered('A server’s request to the model costs you tokens')];
    case 'terminal':
      return [allowed(fact.owner === 'chat' ? 'A terminal of this chat' : 'Only reads your terminal in Belay')];
    default:
      return [uncovered('Typed text can make a program do anything, so no rule covers it')];
  }
}
