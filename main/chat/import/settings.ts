import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { getNodeValue, type Node } from 'jsonc-parser';
import type { LeftOut } from '../../../preload/contract/import.ts';
import type { Assignment } from '../../../preload/contract/settings.ts';
import { counted } from '../../../preload/contract/text.ts';
import { hide, tokensIn } from '../../mcp/tokens.ts';
import { readJsonc } from '../../settings/jsonc-file.ts';
import { flatten, placesOfSetting, readLayer } from '../../settings/layer.ts';
import { identify, type Settings, type Sourced } from '../../settings/resolve.ts';
import { declarations, type SettingKey } from '../../settings/schema.ts';
import type { SettingsFiles } from '../../settings/settings-files.ts';
import { ALREADY_HERE, type Findings, mistake, sameAsIn, TOKENS_HIDDEN, whyClosed } from './findings.ts';
import { labelOf, type Source } from './sources.ts';

const MAX_VALUES = 2000;
const COMMAND_RULES = 'chat.tools.terminal.autoApprove';
const FORMER_COMMAND_RULES = 'chat.agent.terminal.autoApprove';
const ALLOW_ALL = ['chat.tools.global.autoApprove', 'chat.tools.autoApprove', 'chat.permissions.default'];
const ABOUT_CHAT = /^(github\.copilot\.)?chat\./;

const WIDENINGS: [key: RegExp, words: string][] = [
  [/terminal\.autoApprove|blockDetectedFileWrites/, 'Lets more commands run without asking'],
  [/urls\.autoApprove/, 'Lets pages be fetched or read without asking'],
  [/edits\.autoApprove/, 'Lets files be edited without asking'],
  [/ignoreDefault/, 'Also drops the default rules that make commands ask'],
  [/terminalProfile|languageServers/, 'Chooses a program that Belay starts'],
];

/** The tokens in every text of a value, each judged by the name of its field, or of the option before it. */
function tokensInValue(value: unknown, name = ''): string[] {
  if (typeof value === 'string') return tokensIn(value, name);
  if (Array.isArray(value)) return value.flatMap((item, at) => tokensInValue(item, String(value[at - 1] ?? '')));
  return Object.entries(value ?? {}).flatMap(([field, inner]) => tokensInValue(inner, field));
}

const slotOf = (assignment: Assignment): string => identify({ ...assignment, value: null });

/** By slot. Rules under the former key join the current one, and win as they do when both are read. */
function valuesOf(assignments: Assignment[]): Map<string, Assignment> {
  const former = assignments.filter(({ key }) => key === FORMER_COMMAND_RULES);
  const all = [
    ...assignments.filter(({ key }) => key !== FORMER_COMMAND_RULES),
    ...former.map((rule) => ({ ...rule, key: COMMAND_RULES })),
  ];
  return new Map(all.map((assignment) => [slotOf(assignment), assignment]));
}

function inForce(settings: Settings, { key, entry = '' }: Assignment): Sourced<unknown> | undefined {
  const found = settings[key as SettingKey];
  return 'source' in found ? found : found.get(entry);
}

function widening({ key, entry, value }: Assignment, inherited: unknown): string | undefined {
  const trait = declarations.get(key)?.workspace;
  // In a workspace this key drops only the rules that allow. In the user's own file it drops the others too.
  const widens = key.endsWith('ignoreDefaultAutoApproveRules')
    ? value === true
    : typeof trait === 'object' && trait.widens(value, inherited);
  if (!widens || value === inherited) return undefined;
  if (key === COMMAND_RULES && entry === '/.*/') return 'Lets nearly every command run without asking';
  return WIDENINGS.find(([pattern]) => pattern.test(key))?.[1] ?? 'Lets the model do more than it may now';
}

/** Keys that are not Belay's: those about chat by name, and the others by their number. */
function otherKeys(root: Node | undefined): LeftOut[] {
  const keys = new Map(flatten(root).filter(([key]) => !/^mcp(\.servers|\.inputs)?$/.test(key)));
  const leftOut: LeftOut[] = [];
  let others = 0;
  for (const [key, node] of keys) {
    if (ALLOW_ALL.includes(key) && ![false, 'default'].includes(getNodeValue(node) as string))
      leftOut.push({ what: key, why: 'Allow all is never imported. If you want it, turn it on in Belay.' });
    else if (declarations.get(key)?.workspace === false) leftOut.push({ what: key, why: 'You set this in Belay.' });
    else if (declarations.has(key)) continue;
    else if (ABOUT_CHAT.test(key)) leftOut.push({ what: key, why: 'Belay has no such setting.' });
    else others++;
  }
  const why = 'Settings of the editor and its extensions do nothing in Belay.';
  return others > 0 ? [...leftOut, { what: counted(others, 'other setting'), why }] : leftOut;
}

/** Gives a function that plans the settings of one source after another. */
export function settingsPlanner(settingsFiles: SettingsFiles): (source: Source) => Findings {
  const target = settingsFiles.userFile;
  const settings = settingsFiles.read(null);
  const own = valuesOf(readLayer(target, 'user').assignments);
  const { root: ownRoot } = readJsonc(target);
  // A value with a mistake is not among `own`, and must not be replaced either.
  const isWritten = ({ key, entry }: Assignment): boolean => placesOfSetting(ownRoot, key, entry).length > 0;
  const closed = whyClosed(target);
  const offeredBy = new Map<string, string>();
  const slots = new Set<string>();

  const obstacle = (assignment: Assignment): string | undefined => {
    const mine = own.get(slotOf(assignment));
    if (mine && isDeepStrictEqual(mine.value, assignment.value)) return ALREADY_HERE;
    if (mine || isWritten(assignment)) return 'You have another value in Belay, which stays.';
    if (inForce(settings, assignment)?.source === 'policy') return 'Set by your administrator’s policy.';
    const earlier = offeredBy.get(identify(assignment));
    return closed ?? (earlier && sameAsIn(earlier));
  };

  return (source) => {
    const file = join(source.folder, 'settings.json');
    const { root, error } = readJsonc(file);
    // What is understood of a broken file may allow what its lost part restricts.
    if (error) return { items: [], leftOut: [mistake({ file, ...error })] };
    const { assignments, problems } = readLayer(file, 'user');
    const found: Findings = { items: [], leftOut: [...problems.map(mistake), ...otherKeys(root)] };
    if (assignments.length > MAX_VALUES)
      return { items: [], leftOut: [{ what: file, why: `It has more than ${counted(MAX_VALUES, 'chat setting')}.` }] };

    for (const [slot, assignment] of valuesOf(assignments)) {
      const { key, entry, value } = assignment;
      const declaration = declarations.get(key);
      // These are in the list of what is left out already.
      if (!declaration?.workspace || (entry !== undefined && declaration.checkEntry?.(entry))) continue;
      // VS Code saves whole command lines and addresses as rules. What follows a token in one must still show.
      const inEntry = tokensIn(entry ?? '', '').flatMap((token) => /[\w.~+=-]{6,}/.exec(token) ?? []);
      const name = entry === undefined ? key : `${key}: ${hide(entry, inEntry)}`;
      const why = obstacle(assignment);
      if (why) {
        found.leftOut.push({ what: name, why });
        continue;
      }
      const pair = `${JSON.stringify(entry ?? key)}: ${JSON.stringify(value)}`;
      const whole = entry === undefined ? pair : `${JSON.stringify(key)}: { ${pair} }`;
      const escaped = tokensInValue(value).map((token) => JSON.stringify(token).slice(1, -1));
      const text = hide(whole, [...inEntry, ...escaped]);
      const cautions = [
        ...(slots.has(slot) ? ['Another value for this is offered above. You can take one of them.'] : []),
        ...(key === 'chat.mcp.access' && value === 'registry'
          ? ['Belay has no registry, so no server would run.']
          : []),
      ];
      const widens = widening(assignment, inForce(settings, assignment)?.value);
      const notes = text === whole ? cautions : [...cautions, TOKENS_HIDDEN];
      const ticked = !widens && cautions.length === 0;
      found.items.push({ kind: 'setting', name, target, text, slot, widens, notes, ticked, change: assignment });
      offeredBy.set(identify(assignment), labelOf(source));
      slots.add(slot);
    }
    return found;
  };
}
