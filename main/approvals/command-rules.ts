import type { RuleName } from '../../preload/contract/permissions.ts';
import { withinTimeLimit } from '../settings/bounded-regex.ts';
import { approves, matchesLine, readKey } from '../settings/command-keys.ts';
import type { Settings } from '../settings/resolve.ts';
import { allParts, textOfWords } from '../shell/part.ts';
import { dangers } from '../shell/programs/dangers.ts';
import type { Argument } from '../shell/usage.ts';
import type { CommandFact, PartFact } from './command-facts.ts';

export interface CommandRule extends RuleName {
  approve: boolean;
  /** It is matched against the whole line. */
  line: boolean;
  words: string[];
  pattern?: RegExp;
  mistake?: string;
  /** What a default `false` rule warns of. */
  does?: string;
}

export interface RuleSet {
  rules: CommandRule[];
  /** Whether the default rule of this name allows. */
  allowsByDefault: (name: string) => boolean;
}

const compiled = new WeakMap<Settings, RuleSet>();

function ruleOf(name: RuleName, approve: boolean, line: boolean): CommandRule {
  return { ...name, approve, line, words: name.key.trim().split(/\s+/), ...readKey(name.key) };
}

/** A cmdlet is the same in any case, and a program is not. */
const identity = (key: string): string => (/^[a-z]+-[a-z]+$/i.test(key) ? key.toLowerCase() : key);

let defaults: CommandRule[] | undefined;

/** The command rules in force, the written ones first. */
export function commandRules(settings: Settings): RuleSet {
  const known = compiled.get(settings);
  if (known) return known;
  const current = settings['chat.tools.terminal.autoApprove'];
  // Under the former name, an entry replaces only one of the same file.
  const former = [...settings['chat.agent.terminal.autoApprove']];
  const entries = [
    ...[...current].filter(
      ([key, own]) => !former.some(([other, { source }]) => other === key && source === own.source),
    ),
    ...former,
  ];
  const written = entries.flatMap(([key, { value, source }]) => {
    const approve = approves(value);
    return approve === undefined ? [] : [ruleOf({ key, source }, approve, matchesLine(value))];
  });
  const ignore = settings['chat.tools.terminal.ignoreDefaultAutoApproveRules'];
  const lifted = new Set(entries.filter(([, { value }]) => approves(value) !== false).map(([key]) => identity(key)));
  const keys = new Set(entries.map(([key]) => identity(key)));
  defaults ??= dangers.map(({ key, does }) => ({ ...ruleOf({ key, source: 'default' }, false, false), does }));
  const asking =
    ignore.value && ignore.source !== 'workspace' ? [] : defaults.filter(({ key }) => !lifted.has(identity(key)));
  const set = {
    rules: [...written, ...asking],
    allowsByDefault: (name: string) => !ignore.value && !keys.has(identity(name)),
  };
  compiled.set(settings, set);
  return set;
}

/** The rules that a line, or one of its commands, meets. */
export interface Met {
  asks?: CommandRule;
  allows?: CommandRule;
}

export type Matches = { line: Met; parts: Map<PartFact, Met> } | 'too slow';

const answers = new WeakMap<CommandFact, { settings: Settings; matches: Matches }>();

/** A card's offers are found by deciding many times over, so the answer is kept. */
export function matchRules(fact: CommandFact, settings: Settings): Matches {
  const known = answers.get(fact);
  if (known?.settings === settings) return known.matches;
  const rules = commandRules(settings).rules.filter(({ mistake }) => !mistake);
  let matches: Matches;
  try {
    const risky = rules.some(({ pattern, source }) => pattern && source !== 'default');
    matches = risky ? withinTimeLimit(() => match(fact, rules)) : match(fact, rules);
  } catch {
    matches = 'too slow';
  }
  answers.set(fact, { settings, matches });
  return matches;
}

function match({ commandLine, parts, shell }: CommandFact, rules: readonly CommandRule[]): Matches {
  const line = commandLine.trim();
  const offset = commandLine.indexOf(line);
  const powerShell = shell === 'pwsh';
  const fold = (text: string): string => (powerShell ? text.toLowerCase().replaceAll('\\', '/') : text);
  const tests = ({ pattern }: CommandRule, text: string): boolean =>
    pattern ? (powerShell ? caseless(pattern) : pattern).test(text) : false;

  const startsWith = (text: string, key: string, ends: RegExp): boolean =>
    text.startsWith(key) && ends.test(text.charAt(key.length));
  const meetsLine = (rule: CommandRule): boolean =>
    rule.pattern?.test(line) ?? startsWith(line, rule.key.trim(), /^$|[\s;&|]/);
  const wholeLine = rules.filter((rule) => rule.line && meetsLine(rule));

  const allows = (rule: CommandRule, { text, assignments, span, opaque }: PartFact): boolean => {
    if (
      !assignments.every(
        (name) => rule.key.includes(`${name}=`) || (powerShell && rule.key.toLowerCase().includes(name.toLowerCase())),
      )
    )
      return false;
    // A plain key covers no command that it does not contain.
    if (rule.line)
      return (
        wholeLine.includes(rule) &&
        (rule.pattern !== undefined ||
          (span !== undefined && span[0] - offset < rule.key.trim().length && endsInName(rule, text)))
      );
    if (opaque) return false;
    if (rule.pattern) return tests(rule, text);
    const [key, written] = [fold(rule.key.trim()), fold(text)];
    const relative =
      key.includes('/') && !key.startsWith('.') && !key.startsWith('/') ? written.replace(/^\.\//, '') : written;
    return startsWith(relative, key, /^$|\s/) && endsInName(rule, text);
  };

  const asks = (rule: CommandRule, { text, words, spellings }: PartFact): boolean => {
    const forms = [words, ...spellings];
    if (rule.pattern) return [text, ...forms.map(textOfWords)].some((form) => tests(rule, form));
    return [...forms, text.split(' ')].some((form) => mayStartWith(form, rule, fold));
  };

  const met = (part: PartFact): [PartFact, Met] => [
    part,
    {
      asks: rules.find((rule) => !rule.approve && !rule.line && asks(rule, part)),
      allows: rules.find((rule) => rule.approve && allows(rule, part)),
    },
  ];
  return { line: { asks: wholeLine.find(({ approve }) => !approve) }, parts: new Map(allParts(parts).map(met)) };
}

/** A key that stops after an assignment must not allow whichever command follows it. */
function endsInName({ words, key }: CommandRule, text: string): boolean {
  return !/^\w+=/.test(words.at(-1) ?? '') || !/^\w+=/.test(text) || key.trim().endsWith(text);
}

/** A word that cannot be known may be anything, and so may all that follows it. */
function mayStartWith(
  form: readonly Argument[],
  { words: key, source }: CommandRule,
  fold: (text: string) => string,
): boolean {
  const plain = (word: string): string => fold(word).replace(/^\.\//, '');
  for (const [index, wanted] of key.entries()) {
    if (index >= form.length) return false;
    const word = form[index];
    if (word === undefined) return true;
    // As in VS Code, `npm run deploy` also asks for `deploy:prod`, and `--force` for `--force=true`.
    const extended =
      source !== 'default' &&
      index > 0 &&
      index === key.length - 1 &&
      /^\W/.test(plain(word).slice(plain(wanted).length));
    if (!(extended ? plain(word).startsWith(plain(wanted)) : plain(word) === plain(wanted))) return false;
  }
  return true;
}

const caselessCopies = new WeakMap<RegExp, RegExp>();

function caseless(pattern: RegExp): RegExp {
  const copy = caselessCopies.get(pattern) ?? new RegExp(pattern, `${pattern.flags.replace('i', '')}i`);
  caselessCopies.set(pattern, copy);
  return copy;
}
