import { type ListedTool, tickOf, type ToolChoice } from '../../preload/contract/tools.ts';

export function isTicked(tool: ListedTool, choice: ToolChoice | null): boolean {
  return tickOf(tool, choice) ?? tool.byDefault;
}

export function isOn(tool: ListedTool, choice: ToolChoice | null): boolean {
  return !tool.unavailable && isTicked(tool, choice);
}
