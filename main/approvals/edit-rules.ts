import picomatch from 'picomatch';
import { withinTimeLimit } from '../settings/bounded-regex.ts';
import type { Settings, Sourced } from '../settings/resolve.ts';

type EditRule = Sourced<boolean> & { glob: string; matches: (name: string) => boolean };

const compiled = new WeakMap<Settings, EditRule[]>();

/** What a rule's key stands for. One that asks also covers what is in a folder that it names. */
export function globsOf(key: string, allows: boolean): string[] {
  const route = key.trim().replace(/^\.?\/|\/$/g, '');
  if (!route) return [];
  return allows || route.endsWith('*') ? [route] : [route, `${route}/**`];
}

/** A rule that asks ignores case, since the file system may. */
function matcher(key: string, allows: boolean): EditRule['matches'] {
  return picomatch(globsOf(key, allows), { dot: true, nonegate: true, flags: allows ? 's' : 'is' });
}

function rulesOf(settings: Settings): EditRule[] {
  const rules =
    compiled.get(settings) ??
    [...settings['chat.tools.edits.autoApprove']].map(([glob, rule]) => ({
      ...rule,
      glob,
      matches: matcher(glob, rule.value),
    }));
  compiled.set(settings, rules);
  return rules;
}

const answers = new WeakMap<readonly string[], { settings: Settings; rule: ReturnType<typeof match> }>();

/** A card's offers are found by deciding many times over, so the answer for a file is kept. */
export function editRule(names: readonly string[], settings: Settings): ReturnType<typeof match> {
  const known = answers.get(names);
  const rule = known?.settings === settings ? known.rule : match(names, settings);
  answers.set(names, { settings, rule });
  return rule;
}

/** The last rule that matches. A file reached through a link has two names, and the stricter rule counts. */
function match(names: readonly string[], settings: Settings): EditRule | 'unusable' | undefined {
  try {
    const rules = rulesOf(settings);
    const last = (): (EditRule | undefined)[] => names.map((name) => rules.findLast(({ matches }) => matches(name)));
    // A workspace's rules that ask apply unseen, so they must not be able to freeze the app.
    const found = rules.some(({ source }) => source === 'workspace') ? withinTimeLimit(last) : last();
    const asking = found.filter((rule) => rule?.value === false);
    return asking.find((rule) => rule?.source !== 'default') ?? asking[0] ?? found.at(-1);
  } catch {
    return 'unusable';
  }
}
