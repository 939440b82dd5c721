import type { Content } from '../../preload/contract/content.ts';
import type { ToolInput } from '../../preload/contract/permissions.ts';

/** Where a tool that is not built in comes from. */
export interface Origin {
  /** What approvals are saved for. It changes when the name comes to stand for another program or address. */
  id: string;
  name: string;
  /** The title of the extension, if it is one. */
  extension?: string;
}

/** The user's answer to a form or a link. `cancel` is what Stop gives. */
export type FormReply = { action: 'accept'; values: ToolInput } | { action: 'decline' | 'cancel' };

export interface SampleRequest {
  system: string | undefined;
  messages: { role: 'user' | 'assistant'; content: Content[] }[];
  maxTokens: number;
}

/** A tool as an extension sees it. */
export interface ToolInfo {
  name: string;
  description: string;
  inputSchema: Record<string, unknown>;
  tags: string[];
}

/** What a tool says of a call before it runs. Each part may be empty. */
export interface Announcement {
  /** For the call's row. */
  activity: string;
  /** For the card. `message` is Markdown. */
  title: string;
  message: string;
}

/** What a running call can ask of the chat that made it. */
export interface ExternalRun {
  signal: AbortSignal;
  /** Shown in the call's row. `fraction` is between 0 and 1. */
  onStatus: (status: { message: string; fraction?: number }) => void;
  /** `schema` is a flat JSON Schema object, and accepted values fit it. */
  askForm: (message: string, schema: Record<string, unknown>) => Promise<FormReply>;
  /** Shows an address, and opens it in the browser if the user accepts. */
  askToOpen: (message: string, url: string) => Promise<FormReply>;
  /** Asks the chat's model, after the user's yes. It throws if they refuse. */
  sample: (request: SampleRequest) => Promise<{ model: string; text: string; cut: boolean }>;
  /** The tools that `invoke` can reach. */
  tools: () => ToolInfo[];
  /** Makes a call within this one, through the gate. It throws unless that call succeeds. */
  invoke: (name: string, input: ToolInput, signal: AbortSignal) => Promise<Content[]>;
  /** Marks the chat as waiting until a question that is shown outside it has its answer. */
  waitFor?: (answer: Promise<unknown>) => void;
}

export interface ExternalResult {
  content: Content[];
  /** Shown in the call's row, and never to the model. */
  forUser?: Content[];
  isError: boolean;
}

/** A tool of a server or an extension, as its source describes it. The object stays the same while the definition does. */
export interface ExternalTool {
  origin: Origin;
  /** The source's own name for it. */
  name: string;
  title?: string;
  /** What users call it, where that is not its name. */
  reference?: string;
  tags?: string[];
  description: string;
  inputSchema: Record<string, unknown>;
  claimsReadOnly: boolean;
  /** Its results may hold text from strangers, and so are reviewed. */
  openWorld: boolean;
  announce?: (input: ToolInput, run: Pick<ExternalRun, 'signal' | 'waitFor'>) => Promise<Announcement>;
  /** Throws, without calling, if the source turns out to define the tool otherwise by now. */
  call: (input: ToolInput, run: ExternalRun) => Promise<ExternalResult>;
}

export interface ToolSource {
  /** The tools that are known now, in a stable order. The array stays the same while they do. */
  tools: (root: string | null) => readonly ExternalTool[];
  /**
   * Waits briefly for sources whose tools are not known yet, and tells for which. Returns a sentence for the user on each
   * source that the turn must do without.
   */
  ready: (root: string | null, signal: AbortSignal, onWaiting: (names: string[]) => void) => Promise<string[]>;
  /** Why a source of this workspace offers no tools, if a name that the model used seems to be one of its. */
  absences: (root: string | null) => { name: string; why: string }[];
  /** Tokens and passwords that results must not show. */
  secrets: () => string[];
}

/** Gives back the array that it was last given for a workspace, for as long as the items are the same. */
export function sameUntilChanged<Item>(): (root: string | null, items: readonly Item[]) => readonly Item[] {
  const known = new Map<string | null, readonly Item[]>();
  return (root, items) => {
    const last = known.get(root);
    if (last?.length === items.length && last.every((item, index) => item === items[index])) return last;
    known.set(root, items);
    return items;
  };
}

export function joinSources(...sources: ToolSource[]): ToolSource {
  const steady = sameUntilChanged<readonly ExternalTool[]>();
  const joined = new WeakMap<object, ExternalTool[]>();
  return {
    tools: (root) => {
      const lists = steady(
        root,
        sources.map((source) => source.tools(root)),
      );
      const tools = joined.get(lists) ?? lists.flat();
      joined.set(lists, tools);
      return tools;
    },
    ready: async (...args) => (await Promise.all(sources.map((source) => source.ready(...args)))).flat(),
    absences: (root) => sources.flatMap((source) => source.absences(root)),
    secrets: () => sources.flatMap((source) => source.secrets()),
  };
}
