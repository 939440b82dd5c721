import type { Node } from 'jsonc-parser';
import type { SettingsProblem } from '../../../preload/contract/settings.ts';
import { parseJsonc, properties } from '../jsonc-file.ts';
import { problemAt, type Source, type ToolSet } from './types.ts';

/** Gives the line of each offset, when they are asked for in rising order. */
function lineCounter(text: string): (node: Node) => number {
  let [offset, line] = [0, 1];
  return (node) => {
    line += text.slice(offset, node.offset).match(/\r\n?|\n/g)?.length ?? 0;
    offset = node.offset;
    return line;
  };
}

/** A set whose list cannot be read is kept, empty, so that naming it enables nothing. */
export function parseToolSets(
  text: string,
  { path, inWorkspace }: Omit<Source, 'kind'>,
): { toolSets: ToolSet[]; problems: SettingsProblem[] } {
  const { root, error } = parseJsonc(text);
  const problems = error ? [problemAt(path, error.line, error.message)] : [];
  const lineOf = lineCounter(text);
  const sets = new Map<string, ToolSet>();

  for (const [written, node] of properties(root)) {
    const name = written.trim();
    if (name === '$schema') continue;
    const set: ToolSet = { path, inWorkspace, name, description: '', line: lineOf(node.parent ?? node), tools: [] };
    const report = (line: number, message: string): void =>
      void problems.push(problemAt(path, line, `${JSON.stringify(name)}: ${message}`));
    let list: Node | undefined;
    for (const [key, value] of node.type === 'object' ? properties(node) : []) {
      if (key === 'description' || key === 'icon') {
        if (value.type === 'string') set[key] = String(value.value).trim();
        else report(lineOf(value), `${key} must be text`);
      } else if (key === 'tools' && value.type === 'array') {
        if (list) report(lineOf(value), 'tools is set twice, and the last one counts');
        list = value;
        set.tools = [];
        for (const item of value.children ?? []) {
          if (item.type === 'string') set.tools.push({ name: String(item.value).trim(), line: lineOf(item) });
          else report(lineOf(item), 'the name of a tool must be text');
        }
      }
    }
    if (!list) report(set.line, 'a tool set needs a list, like { "tools": ["search", "edit"] }');
    if (sets.has(name)) report(set.line, 'it is defined twice, and the last one counts');
    if (name) sets.set(name, set);
    else report(set.line, 'a tool set needs a name');
  }
  return { toolSets: [...sets.values()], problems };
}
