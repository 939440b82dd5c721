import type { ListedTool, ToolCatalog, ToolGroup } from '../../preload/contract/tools.ts';
import type { Catalog } from './catalog.ts';
import { barsOf, defaultsOf, placeOf, type Wishes } from './selection.ts';
import type { Tool } from './tool.ts';
import { tokensOf } from './virtual.ts';

const DESCRIPTION_LENGTH = 200;

const BUILT_IN_SETS: Record<string, [icon: string, description: string]> = {
  read: ['book', 'Read files, problems and your terminal'],
  search: ['search', 'Search the workspace'],
  edit: ['edit', 'Create and change files'],
  execute: ['terminal', 'Run commands'],
  web: ['globe', 'Read web pages and repositories'],
  todo: ['checklist', 'Keep a to-do list'],
  agent: ['hubot', 'Hand a task to a subagent'],
};

/** The tools and their groups, as the picker and `#` show them. */
export function listTools(catalog: Catalog, wishes: Wishes): Pick<ToolCatalog, 'tools' | 'groups'> {
  const { names } = catalog;
  const byDefault = defaultsOf(catalog, wishes);
  const barred = barsOf(catalog, wishes);

  const tools = catalog.tools.map((tool): ListedTool => {
    const [full = tool.name] = tool.references;
    const short = tool.external ? (tool.references.at(-1) ?? full) : full.slice(full.indexOf('/') + 1);
    const wanted = tool.external?.origin.extension ? [short, full] : [tool.external ? full : short];
    const isClear = (name: string): boolean => {
      const [first, ...others] = names.one(name);
      return first === tool && others.every(({ external, references }) => !external && references[0] !== full);
    };
    const reference = wanted.find(isClear) ?? tool.name;
    return {
      ...placeOf(tool),
      name: tool.name,
      label: tool.external ? short : reference,
      reference,
      description: tool.description.trim().slice(0, DESCRIPTION_LENGTH).toWellFormed(),
      tokens: tokensOf(tool),
      byDefault: byDefault(tool),
      unavailable: barred(tool),
    };
  });

  const idsOf = (members: Iterable<Tool>): string[] => [...members].map((tool) => placeOf(tool).id);
  const homes = [...Map.groupBy(catalog.tools, (tool) => placeOf(tool).group)].map(([id, members]): ToolGroup => {
    const label = id.slice(id.indexOf(':') + 1);
    const [first] = members;
    if (!first?.external) {
      const [icon, description = ''] = BUILT_IN_SETS[label] ?? [];
      return { id, kind: 'built-in', label, reference: label, description, icon, tools: idsOf(members) };
    }
    const [, everyTool = '', server = ''] = first.references;
    const reference = names.one(server).includes(first) ? server : everyTool;
    const title = first.external.origin.extension;
    if (title)
      return {
        id,
        kind: 'extension',
        label: title,
        reference,
        description: '',
        icon: 'extensions',
        tools: idsOf(members),
      };
    return { id, kind: 'server', label, reference, description: '', icon: 'mcp', tools: idsOf(members) };
  });
  const sets = names.sets.map(({ name, description, icon }): ToolGroup => {
    const members = idsOf(names.all([name]));
    return { id: `set:${name}`, kind: 'set', label: name, reference: name, description, icon, tools: members };
  });
  return { tools, groups: [...homes, ...sets] };
}
