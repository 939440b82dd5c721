import type { ParticipantAsk } from './extensions.ts';
import type { SettingsProblem } from './settings.ts';

/** Ticks, by the id of a group or of a tool. A group's tick holds for the tools that it gains later. */
export type ToolChoice = Record<string, boolean>;

/** Undefined where the choice knows neither the tool nor its group. */
export function tickOf({ id, group }: { id: string; group: string }, choice: ToolChoice | null): boolean | undefined {
  return choice?.[id] ?? choice?.[group];
}

export interface ListedTool {
  id: string;
  /** The id of its group. */
  group: string;
  /** What the model calls it. */
  name: string;
  label: string;
  /** What follows `#`, or stands in a file, to mean this tool. */
  reference: string;
  /** Its start. */
  description: string;
  /** About what its definition adds to each request. */
  tokens: number;
  /** By the agent's list, or else by the saved default. It holds where the chat's own choice is silent. */
  byDefault: boolean;
  /** Why the agent cannot have it, whatever is ticked. */
  unavailable?: string;
}

export interface ToolGroup {
  id: string;
  kind: 'built-in' | 'server' | 'extension' | 'set';
  label: string;
  /** What follows `#`, or stands in a file, to mean all its tools. */
  reference: string;
  description: string;
  /** A codicon. */
  icon?: string;
  /** Ids. Each tool is in one group that is no user's set, and in any number that are. */
  tools: string[];
}

export interface ToolCatalog {
  tools: ListedTool[];
  groups: ToolGroup[];
  /** Servers that offer no tools now. */
  absences: { name: string; why: string }[];
  /** With more tools or tokens than this, those that are not built in are found by search. At 0 tools none are. */
  limits: { tools: number; tokens: number };
  /** Mistakes in users' files, and names in them that mean no tool. */
  problems: SettingsProblem[];
}

/** OpenAI takes no more in one request. */
export const MAX_SENT_TOOLS = 128;

const CUSTOM = 'custom/';

/** An agent is `agent`, `ask`, or this of a file's name. */
export function customAgentId(name: string): string {
  return CUSTOM + name;
}

export function customAgentName(id: string): string | undefined {
  return id.startsWith(CUSTOM) ? id.slice(CUSTOM.length) : undefined;
}

export interface CustomizationsView {
  /** Changes whenever one of the files has. */
  revision: number;
  /** `model` is the first of the agent's models that the user has, as `provider/model`. */
  agents: { id: string; name: string; description: string; hint: string; model?: string }[];
  /** Prompt files and skills, which run as `/name`. An input is given as `name=value` or `name="JSON string"`. */
  prompts: { name: string; description: string; hint: string; inputs: { name: string; placeholder: string }[] }[];
  problems: SettingsProblem[];
}

export const NO_CUSTOMIZATIONS: CustomizationsView = { revision: 0, agents: [], prompts: [], problems: [] };

/** A file whose text went to the model. */
export interface UsedFile {
  kind: 'instructions' | 'prompt' | 'agent' | 'skill';
  /** As the user should see it. */
  path: string;
}

/** What a message asks of its turn, beyond the chat's own options. It is stored with the message. */
export interface Brief {
  agent?: string;
  model?: string;
  /** A prompt file's list. */
  tools?: string[];
  /** The names that followed `#`. */
  references?: string[];
  /** Calls that Belay makes for the user before the model is asked, such as reading a file that they named. */
  calls?: { name: string; input: string }[];
  /** The user runs `calls` by hand, and the model is not asked. */
  byHand?: true;
  used?: UsedFile[];
  /** Who answers in the model's place. */
  participant?: ParticipantAsk;
  /** The chat's options when the message was sent. What the user has changed since counts over this brief. */
  sentWith?: { agent: string; model: string; tools: ToolChoice | null };
}

export const CALL_TOOL = 'call_tool';

/** A call that goes through `call_tool`, as the call of the tool that it names. Any other is returned as it is. */
export function realCall<Call extends { name: string; input: string }>(call: Call): Call {
  if (call.name !== CALL_TOOL) return call;
  try {
    const { name, arguments: given } = JSON.parse(call.input) as Record<string, unknown>;
    if (typeof name !== 'string' || !name) return call;
    return { ...call, name, input: typeof given === 'string' ? given : JSON.stringify(given ?? {}) };
  } catch {
    return call;
  }
}
