import { getNodePath, getNodeValue, type JSONPath, type Node, parseTree } from 'jsonc-parser';
import type { Assignment, SettingSource, SettingsProblem } from '../../preload/contract/settings.ts';
import { lineAt, NOT_UTF8, properties, readJsonc, UNDECODABLE } from './jsonc-file.ts';
import { type Declaration, declarations } from './schema.ts';

/** What one file says. */
export interface Layer {
  assignments: Assignment[];
  problems: SettingsProblem[];
  /** It, or what a policy says of servers, could not be read or parsed, so it may say more than `assignments`. */
  unreadable?: true;
}

const MAX_PROBLEMS = 20;

/** Letters and digits only, so that a key which differs in case, spaces or invisible characters is still recognised. */
const skeleton = (name: string): string => name.toLowerCase().replace(/[^a-z\d]/g, '');

const keysBySkeleton = new Map(
  [...declarations].flatMap(([key, { policy = key }]): [string, string][] => [
    [skeleton(key), key],
    [skeleton(policy), key],
  ]),
);

/** `"chat": { "model": … }` means the same as `"chat.model": …`. */
export function flatten(object: Node | undefined, prefix = ''): [name: string, value: Node][] {
  return properties(object).flatMap(([part, node]): [string, Node][] => {
    const group = `${prefix}${part}.`;
    const isGroup = node.type === 'object' && [...declarations.keys()].some((key) => key.startsWith(group));
    return isGroup ? flatten(node, group) : [[prefix + part, node]];
  });
}

/** Reads a settings or policy file. Keys that Belay does not know belong to other programs and are left alone. */
export function readLayer(file: string, source: Exclude<SettingSource, 'default'>): Layer {
  const { text, root, error } = readJsonc(file);
  const layer: Layer = error
    ? { assignments: [], problems: [{ file, ...error, suspendsApprovals: true }], unreadable: true }
    : { assignments: [], problems: [] };

  for (const [name, node] of flatten(root)) {
    const key = keysBySkeleton.get(skeleton(name));
    const declaration = declarations.get(key ?? '');
    if (!key || !declaration) continue;

    const report = (at: Node, message: string, suspendsApprovals = declaration.restricts ?? false): void => {
      if (source === 'policy' && key === 'chat.mcp.access') layer.unreadable = true;
      if (layer.problems.length >= MAX_PROBLEMS && (!suspendsApprovals || layer.problems.at(-1)?.suspendsApprovals))
        return;
      layer.problems.push({ file, line: lineAt(text, at.offset), message: `${name}: ${message}`, suspendsApprovals });
    };
    if (source === 'workspace' && declaration.workspace === false) {
      report(node, 'ignored, as only your own settings can set this', false);
      continue;
    }
    const spelling = source === 'policy' ? declaration.policy : key;
    if (name !== spelling) {
      report(node, spelling ? `write it as "${spelling}"` : 'a policy cannot set this');
      continue;
    }
    // Policy tools write an object as a string of JSON.
    const quoted = source === 'policy' && declaration.table && node.type === 'string';
    const values = valuesOf(declaration, quoted ? strictTree(String(node.value)) : node);
    if (!values) report(node, 'expected an object');
    for (const [entry, valueNode] of values ?? []) {
      const { value, mistake } = checkValue(declaration, entry, getNodeValue(valueNode));
      const dead = entry === undefined ? undefined : declaration.checkEntry?.(entry);
      if (dead) report(quoted ? node : valueNode, `${JSON.stringify(entry)}: ${dead}`, false);
      if (mistake) report(quoted ? node : valueNode, mistake);
      // What is understood of a broken file may not be what it means, so it cannot lift a restriction.
      else if (!(error && declaration.restricts && value === true))
        layer.assignments.push({ key, ...(entry === undefined ? {} : { entry }), value });
    }
  }
  return layer;
}

/** The line on which a file sets a key, or one entry of it. */
export function lineOfSetting(file: string, key: string, entry: string): number | undefined {
  const { text, root } = readJsonc(file);
  const setting = flatten(root).findLast(([name]) => name === key)?.[1];
  const node = properties(setting).findLast(([name]) => name === entry)?.[1] ?? setting;
  return node && lineAt(text, node.offset);
}

/** Each place where a file sets a key, or one entry of it. The last one counts. */
export function placesOfSetting(root: Node | undefined, key: string, entry?: string): JSONPath[] {
  const settings = flatten(root).flatMap(([name, node]) => (name === key ? [node] : []));
  const entriesOf = (node: Node): Node[] =>
    properties(node).flatMap(([name, value]) => (name === entry ? [value] : []));
  return (entry === undefined ? settings : settings.flatMap(entriesOf)).map(getNodePath);
}

export function checkValue(
  { type }: Declaration,
  entry: string | undefined,
  given: unknown,
): { value?: unknown; mistake?: string } {
  if (JSON.stringify([entry, given]).includes(UNDECODABLE)) return { mistake: NOT_UTF8 };
  const { data, error } = type.safeParse(given);
  const [issue] = error?.issues ?? [];
  if (!issue) return { value: data };
  return { mistake: [entry, ...issue.path, issue.message].filter((part) => part !== undefined).join(': ') };
}

function strictTree(json: string): Node | undefined {
  const errors: Parameters<typeof parseTree>[1] = [];
  const tree = parseTree(json, errors);
  return errors.length === 0 ? tree : undefined;
}

function valuesOf({ table }: Declaration, node: Node | undefined): [string | undefined, Node][] | undefined {
  if (!table) return node && [[undefined, node]];
  return node?.type === 'object' ? properties(node) : undefined;
}
