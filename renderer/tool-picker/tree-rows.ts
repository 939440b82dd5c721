import type { ListedTool, ToolCatalog, ToolChoice, ToolGroup } from '../../preload/contract/tools.ts';
import { isOn } from '../state/ticks.ts';

export interface Branch {
  group: ToolGroup;
  tools: ListedTool[];
}

export interface TreeRow extends Branch {
  key: string;
  /** Set in a tool's row, whose `tools` hold that tool alone. */
  tool?: ListedTool;
  open?: boolean;
  /** Among its siblings, from 1. */
  position: number;
  siblings: number;
}

/** Returns a search of the catalog. A tool is found if each word is in its own text or in its group's name. */
export function searchOf({ tools, groups }: ToolCatalog): (query: string) => Branch[] {
  const byId = new Map(
    tools.map((tool) => [
      tool.id,
      { tool, text: `${tool.label} ${tool.name} #${tool.reference} ${tool.description}`.toLowerCase() },
    ]),
  );
  const all = groups.map((group) => ({ group, members: group.tools.flatMap((id) => byId.get(id) ?? []) }));
  return (query) => {
    const words = query.toLowerCase().split(/\s+/).filter(Boolean);
    return all.flatMap(({ group, members }) => {
      const name = `${group.label} #${group.reference}`.toLowerCase();
      const rest = words.filter((word) => !name.includes(word));
      const found = members.filter(({ text }) => rest.every((word) => text.includes(word)));
      return found.length > 0 || rest.length === 0 ? { group, tools: found.map(({ tool }) => tool) } : [];
    });
  };
}

export function rowsOf(branches: readonly Branch[], isOpen: (group: ToolGroup) => boolean): TreeRow[] {
  const rows: TreeRow[] = [];
  for (const [index, { group, tools }] of branches.entries()) {
    const open = isOpen(group);
    rows.push({ key: group.id, group, tools, open, position: index + 1, siblings: branches.length });
    for (const [at, tool] of (open ? tools : []).entries())
      rows.push({
        key: `${group.id}\n${tool.id}`,
        group,
        tool,
        tools: [tool],
        position: at + 1,
        siblings: tools.length,
      });
  }
  return rows;
}

export interface Tally {
  on: number;
  tokens: number;
  /** Of the tools that the agent can have. */
  checked: boolean | 'mixed';
  disabled: boolean;
}

export function tally(tools: readonly ListedTool[], choice: ToolChoice | null): Tally {
  const available = tools.filter((tool) => !tool.unavailable);
  const on = available.filter((tool) => isOn(tool, choice));
  return {
    on: on.length,
    tokens: on.reduce((sum, tool) => sum + tool.tokens, 0),
    checked: on.length > 0 && (on.length === available.length || 'mixed'),
    disabled: available.length === 0,
  };
}
