import { counted } from '../../preload/contract/text.ts';
import { MAX_SENT_TOOLS, tickOf, type ToolCatalog, type ToolChoice } from '../../preload/contract/tools.ts';
import { prefixOf } from './aliases.ts';
import type { Catalog } from './catalog.ts';
import type { Tool } from './tool.ts';
import { tokensOf, virtualTools } from './virtual.ts';

/** Everything that decides which tools a request has, the strongest first. */
export interface Wishes {
  /** Why only the tools that read may be used, if so. */
  restriction?: string;
  references?: readonly string[];
  /** The list of a prompt file, or of the agent that it names. */
  listed?: readonly string[];
  choice: ToolChoice | null;
  /** The choice when `references` and `listed` were asked for. A tool that has been unticked since is off. */
  earlierChoice?: ToolChoice | null;
  agent?: { name: string; tools?: readonly { name: string }[]; disallowed?: readonly { name: string }[] };
  saved: ToolChoice;
  limits: ToolCatalog['limits'];
}

export interface Selection {
  /** The tools that may be called, by name. */
  tools: ReadonlyMap<string, Tool>;
  /** Those of them that the model is told of. It finds the others by search. */
  sent: readonly Tool[];
  /** Why no request can be made, if there are too many. */
  excess?: string;
  restriction?: string;
  /** Undefined for a name that no tool has. */
  whyNot: (name: string) => string | undefined;
}

/** Where a tool's tick is stored. A server's tools keep their place when their names for the model change. */
export function placeOf({ name, references, external }: Tool): { id: string; group: string } {
  if (!external) return { id: name, group: `built-in:${references[0]?.split('/', 1)[0]}` };
  const group = `${external.origin.extension ? 'extension' : 'server'}:${external.origin.name}`;
  return { id: `${group}:${references.at(-1)}`, group };
}

/** Whether a tool is on before the user has ticked anything in the chat. */
export function defaultsOf(
  { names }: Catalog,
  { agent, saved }: Pick<Wishes, 'agent' | 'saved'>,
): (tool: Tool) => boolean {
  const ofAgent = agent?.tools && names.all(agent.tools.map(({ name }) => name));
  return (tool) => ofAgent?.has(tool) ?? tickOf(placeOf(tool), saved) ?? true;
}

/** Why a tool cannot be had, whatever is ticked, listed or referred to. */
export function barsOf({ names }: Catalog, { restriction, agent }: Wishes): (tool: Tool) => string | undefined {
  const disallowed = names.all(agent?.disallowed?.map(({ name }) => name) ?? []);
  return (tool) => {
    if (restriction && !tool.readOnly) return restriction;
    return disallowed.has(tool) ? `the agent ${agent?.name} disallows it` : undefined;
  };
}

export function selectTools(catalog: Catalog, wishes: Wishes): Selection {
  const { restriction, references = [], listed, choice, earlierChoice = choice, agent, limits } = wishes;
  const referenced = new Set(references.flatMap((name) => catalog.names.one(name)));
  const ofList = listed && catalog.names.all(listed);
  const byDefault = defaultsOf(catalog, wishes);
  const barred = barsOf(catalog, wishes);
  const whyNot = (tool: Tool, asked = referenced.has(tool)): string | undefined => {
    const bar = barred(tool);
    if (bar) return bar;
    const tick = tickOf(placeOf(tool), choice);
    if (tick === false && (tickOf(placeOf(tool), earlierChoice) ?? byDefault(tool))) return 'the user turned it off';
    if (asked) return undefined;
    if (ofList) return ofList.has(tool) ? undefined : 'the prompt file of this request does not list it';
    if (tick ?? byDefault(tool)) return undefined;
    return tick === undefined && agent?.tools ? `the agent ${agent.name} does not list it` : 'the user turned it off';
  };
  const enabled = catalog.tools.filter((tool) => !whyNot(tool));
  const sent = limits.tools === 0 ? enabled : withinLimits(enabled, limits, (tool) => !whyNot(tool, false));
  return {
    tools: new Map([...enabled, ...sent].map((tool) => [tool.name, tool])),
    sent,
    restriction,
    excess:
      sent.length > MAX_SENT_TOOLS
        ? `${counted(sent.length, 'tool')} are enabled, and a request holds at most ${MAX_SENT_TOOLS}. Tool search is off, because github.copilot.chat.virtualTools.threshold is 0.`
        : undefined,
    whyNot: (name) => {
      const tool = catalog.tools.find((candidate) => candidate.name === name);
      return tool && whyNot(tool);
    },
  };
}

/** Past a limit, all of the servers' tools become virtual: a part of them would only cost tokens and mislead. */
function withinLimits(enabled: Tool[], limits: Wishes['limits'], stays: (tool: Tool) => boolean): Tool[] {
  const own = enabled.filter(({ external }) => !external);
  const crowds = enabled.reduce((sum, tool) => sum + tokensOf(tool), 0) > limits.tokens && own.length < enabled.length;
  if (enabled.length <= limits.tools && !crowds) return enabled;
  const kept = own.slice(0, Math.max(0, limits.tools - 2));
  const hidden = enabled.filter((tool) => !kept.includes(tool));
  return [...kept, ...virtualTools(hidden, hidden.some(stays) ? hidden.filter(stays) : hidden)];
}

/** Throws the true reason if the tool is unknown or not enabled. */
export function resolveTool(
  name: string,
  { tools, sent, whyNot }: Selection,
  absences: () => ToolCatalog['absences'],
): Tool {
  const tool = tools.get(name);
  if (tool) return tool;
  const why = whyNot(name);
  if (why) throw new Error(`${name} is not enabled: ${why}.`);
  const absent = absences().find((server) => name.startsWith(prefixOf(server.name)));
  if (absent) throw new Error(`${name} is not available. The server ${absent.name} offers no tools: ${absent.why}`);
  const others = sent.length > 0 ? `The tools are: ${sent.map((other) => other.name).join(', ')}` : 'None is enabled';
  throw new Error(`There is no tool called ${name}. ${others}.`);
}
