import { getNodeValue, type Node, parseTree } from 'jsonc-parser';
import type { Assignment, SettingSource, SettingsProblem } from '../../preload/contract/settings.ts';
import { lineAt, readJsonc } from './jsonc-file.ts';
import { type Declaration, declarations } from './schema.ts';

/** What one file says. */
export interface Layer {
  assignments: Assignment[];
  problems: SettingsProblem[];
}

const MAX_PROBLEMS = 20;

const keysByPolicy = new Map([...declarations].map(([key, { policy }]) => [policy, key]));

function properties(object: Node | undefined): [name: string, value: Node][] {
  return (object?.children ?? []).flatMap(({ children: [name, value] = [] }): [string, Node][] =>
    name && value ? [[String(name.value), value]] : [],
  );
}

/** Reads a settings or policy file. Keys that Belay does not know belong to other programs and are left alone. */
export function readLayer(file: string, source: Exclude<SettingSource, 'default'>): Layer {
  const { text, root, error } = readJsonc(file);
  const layer: Layer = { assignments: [], problems: error ? [{ file, ...error, suspendsApprovals: true }] : [] };

  for (const [name, node] of properties(root)) {
    const key = source === 'policy' ? keysByPolicy.get(name) : name;
    const declaration = declarations.get(key ?? '');
    if (!key || !declaration) continue;

    const report = (at: Node, message: string, suspendsApprovals = declaration.restricts ?? false): void => {
      if (layer.problems.length >= MAX_PROBLEMS && (!suspendsApprovals || layer.problems.at(-1)?.suspendsApprovals))
        return;
      layer.problems.push({ file, line: lineAt(text, at.offset), message: `${name}: ${message}`, suspendsApprovals });
    };
    if (source === 'workspace' && declaration.workspace === false) {
      report(node, 'ignored, as only your own settings can set this', false);
      continue;
    }
    // Policy tools write an object as a string of JSON.
    const quoted = source === 'policy' && declaration.table && node.type === 'string';
    const values = valuesOf(declaration, quoted ? strictTree(String(node.value)) : node);
    if (!values) report(node, 'expected an object');
    for (const [entry, valueNode] of values ?? []) {
      const { data, error: invalid } = declaration.type.safeParse(getNodeValue(valueNode));
      const [issue] = invalid?.issues ?? [];
      if (!issue) layer.assignments.push({ key, ...(entry === undefined ? {} : { entry }), value: data });
      else
        report(
          quoted ? node : valueNode,
          [entry, ...issue.path, issue.message].filter((part) => part !== undefined).join(': '),
        );
    }
  }
  return layer;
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
