import type { ChatOptions } from '../../preload/contract/chat.ts';
import type { Settings } from '../settings/resolve.ts';
import { createFile } from './builtin/create-file.ts';
import { fileSearch } from './builtin/file-search.ts';
import { getTerminalOutput } from './builtin/get-terminal-output.ts';
import { grepSearch } from './builtin/grep-search.ts';
import { killTerminal } from './builtin/kill-terminal.ts';
import { listDir } from './builtin/list-dir.ts';
import { readFile } from './builtin/read-file.ts';
import { replaceStringInFile } from './builtin/replace-string-in-file.ts';
import { runInTerminal } from './builtin/run-in-terminal.ts';
import { sendToTerminal } from './builtin/send-to-terminal.ts';
import { terminalLastCommand, terminalSelection } from './builtin/user-terminal.ts';
import type { Tool } from './tool.ts';

const builtIn = [
  readFile,
  listDir,
  fileSearch,
  grepSearch,
  createFile,
  replaceStringInFile,
  runInTerminal,
  getTerminalOutput,
  sendToTerminal,
  killTerminal,
  terminalLastCommand,
  terminalSelection,
];
const reading = builtIn.filter((tool) => tool.readOnly);

export interface Selection {
  tools: readonly Tool[];
  /** Why the tools that change things are left out, if they are. */
  restriction?: string;
}

export function selectTools(agent: ChatOptions['agent'], settings: Settings): Selection {
  const { value: enabled, source } = settings['chat.agent.enabled'];
  if (!enabled) return { tools: reading, restriction: `chat.agent.enabled is off in the ${source} settings` };
  return agent === 'ask'
    ? { tools: reading, restriction: 'the user chose the Ask agent, which only reads' }
    : { tools: builtIn };
}

export function resolveTool(name: string, { tools, restriction }: Selection): Tool {
  const tool = tools.find((candidate) => candidate.name === name);
  if (tool) return tool;
  if (builtIn.some((candidate) => candidate.name === name)) throw new Error(`${name} is not enabled: ${restriction}.`);
  throw new Error(`There is no tool called ${name}. The tools are: ${tools.map((other) => other.name).join(', ')}.`);
}
