import type { Content } from '../../preload/contract/content.ts';
import type { ToolInput } from '../../preload/contract/permissions.ts';

/** Where a tool that is not built in comes from. */
export interface Origin {
  /** What approvals are saved for. It changes when the name comes to stand for another program or address. */
  id: string;
  name: string;
}

/** The user's answer to a form or a link. `cancel` is what Stop gives. */
export type FormReply = { action: 'accept'; values: ToolInput } | { action: 'decline' | 'cancel' };

export interface SampleRequest {
  system: string | undefined;
  messages: { role: 'user' | 'assistant'; content: Content[] }[];
  maxTokens: number;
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
}

export interface ExternalResult {
  content: Content[];
  /** Shown in the call's row, and never to the model. */
  forUser?: Content[];
  isError: boolean;
}

/** A tool of a server, as its source describes it. The object stays the same while the definition does. */
export interface ExternalTool {
  origin: Origin;
  /** The source's own name for it. */
  name: string;
  title?: string;
  description: string;
  inputSchema: Record<string, unknown>;
  claimsReadOnly: boolean;
  /** Its results may hold text from strangers, and so are reviewed. */
  openWorld: boolean;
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
