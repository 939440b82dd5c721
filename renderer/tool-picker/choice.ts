import type { ListedTool, ToolCatalog, ToolChoice } from '../../preload/contract/tools.ts';
import { isTicked } from '../state/ticks.ts';

/**
 * The whole choice after some tools were ticked or unticked: a tick for each group, and one for each tool that differs
 * from its group. What the catalog lacks now, such as the tools of a stopped server, keeps its ticks.
 */
export function withTicks(
  { tools }: Pick<ToolCatalog, 'tools'>,
  before: ToolChoice | null,
  changed: readonly ListedTool[],
  on: boolean,
): ToolChoice {
  const ids = new Set(changed.filter((tool) => !tool.unavailable).map(({ id }) => id));
  const wanted = (tool: ListedTool): boolean => (ids.has(tool.id) ? on : isTicked(tool, before));
  const choice = new Map(Object.entries(before ?? {}));
  for (const [group, members] of Map.groupBy(tools, (tool) => tool.group)) {
    const count = members.filter(wanted).length;
    const isMixed = count > 0 && count < members.length;
    // Picking tools from an unticked server must not turn on those that it gains later.
    const tick = (isMixed ? before?.[group] : undefined) ?? count * 2 >= members.length;
    choice.set(group, tick);
    for (const tool of members) {
      if (wanted(tool) === tick) choice.delete(tool.id);
      else choice.set(tool.id, !tick);
    }
  }
  return Object.fromEntries(choice);
}
