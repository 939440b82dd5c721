import { isDeepStrictEqual } from 'node:util';
import type { Reason, RuleName } from '../../preload/contract/permissions.ts';
import { describeRule } from '../../preload/contract/text.ts';
import type { CommandFact, FileUseFact, PartFact } from './command-facts.ts';
import { type CommandRule, commandRules, matchRules, type Met } from './command-rules.ts';
import {
  allowed,
  byApproval,
  type Finding,
  firm,
  flagged,
  isAllowed,
  type Rules,
  sourceWords,
  uncovered,
} from './findings.ts';
import { judgeFile } from './judge-file.ts';

type Placed = Finding & Partial<Pick<Reason, 'subject' | 'span'>>;

/** Of each kind, a part shows only so many files. */
const SHOWN_FILES = 3;
const MAX_REASONS = 40;
const MAX_SUBJECT_LENGTH = 500;

const verbs: Record<FileUseFact['access'], string> = {
  read: 'Reads',
  list: 'Looks at',
  write: 'Writes',
  reach: 'Would read',
};

function named(finding: Finding, { key, source }: RuleName): Finding {
  return { ...finding, text: `${finding.text} (${describeRule({ key, source })})`, rule: { key, source } };
}

function asking(rule: CommandRule): Finding {
  return named(rule.source === 'default' ? flagged(rule.does ?? '') : firm('Always asks'), rule);
}

/** The verdict on a line, part by part. A finding without a subject is about the whole line. */
export function judgeCommand(fact: CommandFact, rules: Rules): Placed[] {
  const { placement } = fact;
  const found = judgeLine(fact, rules);
  if (!placement || placement.where === 'inside') return found;
  const passes = found.every(isAllowed);
  if (placement.where === 'unavailable')
    return [(passes ? allowed : uncovered)(`It runs uncontained. ${placement.why}`), ...found];
  const { why, insists, suspicions } = placement;
  const text = `Runs outside the sandbox, since ${why}`;
  return [insists ? firm(text) : (passes ? allowed : uncovered)(text), ...suspicions.map(flagged), ...found];
}

function judgeLine(fact: CommandFact, rules: Rules): Placed[] {
  const { settings, approvals } = rules;
  const broken = commandRules(settings).rules.find(({ mistake, approve }) => mistake && !approve);
  if (broken) return [named(firm('Commands ask until a broken rule is mended'), broken)];
  const matches = matchRules(fact, settings);
  if (matches === 'too slow')
    return [firm('A regular expression in chat.tools.terminal.autoApprove takes too long on this line')];

  const contained = fact.placement?.where === 'inside';
  const failure = contained && fact.complete ? undefined : fact.failure;
  const found: Placed[] = [
    ...(matches.line.asks ? [asking(matches.line.asks)] : []),
    ...(failure ? [uncovered(failure)] : []),
    ...fact.parts.flatMap((part) =>
      judgePart(part, matches.parts, rules, contained)
        // Where the line is not understood, a tick would promise too much. In the sandbox, nothing needs to be covered.
        .filter((finding) => !(failure || contained) || finding.outcome === 'flagged')
        .map((finding) => ({ ...finding, subject: part.text.slice(0, MAX_SUBJECT_LENGTH), span: part.span })),
    ),
  ];
  const exact = approvals.filter(
    ({ scope, approval }) =>
      approval.kind === 'command' &&
      approval.line === fact.commandLine &&
      (scope === 'always' || approval.cwd === fact.cwd),
  );
  const repositories = fact.repositories.flatMap(({ repository, settings: programs }): Placed[] => {
    const trusted =
      exact.some(({ scope }) => scope !== 'always') ||
      approvals.some(
        ({ approval }) =>
          approval.kind === 'repository' &&
          approval.path === repository &&
          programs.every((each) => approval.settings.includes(each)),
      );
    const text = `Its own git settings can run a program when git, or your prompt, reads it: ${programs.join(', ')}`;
    return trusted ? [] : [{ ...flagged(text), subject: repository }];
  });

  const [saved] = exact;
  if (contained && found.length === 0) return [allowed('Runs in the sandbox')];
  if (saved && !found.some((finding) => finding.firm)) return [byApproval('this command', saved), ...repositories];
  const all = [...found, ...repositories];
  return all.length > 0 ? shortened(all) : [allowed('Runs no program')];
}

/** A loop gives the same finding many times. Those that ask are the last to go. */
function shortened(findings: readonly Placed[]): Placed[] {
  const distinct = [...new Map(findings.map((finding) => [`${finding.span?.[0]} ${finding.text}`, finding])).values()];
  const troubled = new Set(distinct.filter((finding) => !isAllowed(finding)).map(({ span }) => span?.[0] ?? -1));
  const telling = distinct.filter((finding) => !isAllowed(finding) || !troubled.has(finding.span?.[0] ?? -1));
  const shown =
    telling.length > MAX_REASONS && troubled.size > 0 ? telling.filter((finding) => !isAllowed(finding)) : telling;
  return shown.slice(0, MAX_REASONS).toSorted((a, b) => (a.span?.[0] ?? -1) - (b.span?.[0] ?? -1));
}

/** `vouched` says that a rule or approval has allowed the wrapper, alias or function that runs this part. */
function judgePart(
  part: PartFact,
  matches: Map<PartFact, Met>,
  rules: Rules,
  contained: boolean,
  vouched = false,
): Finding[] {
  const { asks, allows } = matches.get(part) ?? {};
  const chosen = allows ? named(allowed('Allowed'), allows) : approvalOf(part, rules);
  const covered = vouched || chosen !== undefined;
  const inner = part.inner.flatMap((each) =>
    judgePart(each, matches, rules, contained, covered).map((finding) =>
      isAllowed(finding)
        ? finding
        : {
            ...finding,
            text: `${part.defined ? 'As an alias or function, runs' : 'Runs'} ${each.words[0] ?? each.text}: ${finding.text}`,
          },
    ),
  );
  const own = asks ? asking(asks) : (chosen ?? (vouched ? undefined : byDefault(part, rules)));
  // A wrapper that adds nothing of its own is best explained by what it runs.
  const silent = own && isAllowed(own) && !chosen && inner.length > 0;
  return [
    ...(own && !silent ? [own] : []),
    ...inner.filter(({ rule }) => !asks || rule?.key !== asks.key),
    // The sandbox guards the files. What is left is a user's wish to be asked.
    ...judgeFiles(part.files, covered, rules).filter((finding) => !contained || finding.firm),
  ];
}

function approvalOf(
  { words, assignments, opaque, script }: PartFact,
  { approvals, settings }: Rules,
): Finding | undefined {
  if (opaque || assignments.length > 0) return undefined;
  for (const offer of approvals) {
    const prefix =
      offer.approval.kind === 'prefix' &&
      offer.approval.prefixes.find((each) => isDeepStrictEqual(each, words.slice(0, each.length)));
    if (prefix) return byApproval(prefix.join(' '), offer);
  }
  const { value, source } = settings['chat.tools.terminal.autoApproveWorkspaceNpmScripts'];
  if (!value || script === undefined) return undefined;
  return allowed(`The script ${script} of this workspace (autoApproveWorkspaceNpmScripts in ${sourceWords[source]})`);
}

function byDefault(
  { assignments, doubt, defined, rule, files, words }: PartFact,
  { settings }: Rules,
): Finding | undefined {
  if (assignments.length > 0) return uncovered(`Sets ${assignments.join(', ')}, which can change what programs do`);
  if (doubt && (rule || defined || words[0] === undefined)) return uncovered(doubt);
  if (defined) return undefined;
  if (!rule || !commandRules(settings).allowsByDefault(rule)) return uncovered('No rule allows it');
  const writes = files.some(({ access }) => access === 'write');
  return named(allowed(writes ? 'Writes only the files that it names' : 'Only reads the workspace'), {
    key: rule,
    source: 'default',
  });
}

/** A rule for a program is also a yes to the paths that the program reads, short of secret ones. */
function judgeFiles(uses: readonly FileUseFact[], covered: boolean, rules: Rules): Finding[] {
  const { value: check, source } = rules.settings['chat.tools.terminal.blockDetectedFileWrites'];
  const findings: Finding[] = [];
  const counts = new Map<string, number>();
  for (const { fact, access, redirected } of uses) {
    const writes = access === 'write';
    // An unknown path could be Belay's own configuration.
    if (writes && check === 'never' && fact.kind !== 'unresolved') continue;
    const finding =
      writes && check === 'all'
        ? firm(`Every write asks (chat.tools.terminal.blockDetectedFileWrites in ${sourceWords[source]})`)
        : fact.kind === 'unresolved'
          ? uncovered(fact.why)
          : judgeFile(fact, rules);
    const excused =
      covered && !redirected && finding.outcome === 'uncovered' && !(access === 'reach' && fact.kind === 'unresolved');
    if (!writes && ((isAllowed(finding) && !finding.by) || excused)) continue;
    const count = counts.get(finding.text) ?? 0;
    counts.set(finding.text, count + 1);
    if (count < SHOWN_FILES) findings.push({ ...finding, text: `${verbs[access]} ${fact.subject}: ${finding.text}` });
    else if (finding.firm) break;
  }
  return findings;
}
