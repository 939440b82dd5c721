export interface TerminalInfo {
  id: string;
  title: string;
  /** Null for a terminal that the user opened. */
  chatId: string | null;
  folder: string;
  state: 'starting' | 'idle' | 'running' | 'exited';
  /** False for a shell whose commands can only be followed by watching for silence. */
  integrated: boolean;
  /** Its shell runs in the sandbox. */
  contained: boolean;
}

/** Lines kept above the screen, the same in the main process and in the window. */
export const SCROLLBACK = 5000;

/** Programs cut their output to the terminal's width, and the model must not get less because a view is narrow. */
export const AGENT_COLUMNS = 120;

export type TerminalOutput =
  | { id: string; type: 'screen'; data: string; line?: number }
  | { id: string; type: 'data'; data: string };
