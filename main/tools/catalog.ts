import type { ChatOptions } from '../../preload/contract/chat.ts';
import { counted } from '../../preload/contract/text.ts';
import type { Settings } from '../settings/resolve.ts';
import { adaptTools } from './adapter.ts';
import { prefixOf } from './aliases.ts';
import { createDirectory } from './builtin/create-directory.ts';
import { createFile } from './builtin/create-file.ts';
import { fetchWebpage } from './builtin/fetch-webpage.ts';
import { fileSearch } from './builtin/file-search.ts';
import { getChangedFiles } from './builtin/get-changed-files.ts';
import { getTerminalOutput } from './builtin/get-terminal-output.ts';
import { githubRepo } from './builtin/github-repo.ts';
import { grepSearch } from './builtin/grep-search.ts';
import { killTerminal } from './builtin/kill-terminal.ts';
import { listDir } from './builtin/list-dir.ts';
import { manageTodoList } from './builtin/manage-todo-list.ts';
import { multiReplaceStringInFile } from './builtin/multi-replace-string-in-file.ts';
import { getErrors } from './builtin/problems.ts';
import { readFile } from './builtin/read-file.ts';
import { replaceStringInFile } from './builtin/replace-string-in-file.ts';
import { runInTerminal } from './builtin/run-in-terminal.ts';
import { runSubagent } from './builtin/run-subagent.ts';
import { semanticSearch } from './builtin/semantic-search.ts';
import { sendToTerminal } from './builtin/send-to-terminal.ts';
import { listCodeUsages } from './builtin/usages.ts';
import { terminalLastCommand, terminalSelection } from './builtin/user-terminal.ts';
import type { ToolSource } from './external.ts';
import type { Tool } from './tool.ts';

const builtIn = [
  readFile,
  listDir,
  fileSearch,
  grepSearch,
  getChangedFiles,
  getErrors,
  listCodeUsages,
  semanticSearch,
  fetchWebpage,
  githubRepo,
  createFile,
  createDirectory,
  replaceStringInFile,
  multiReplaceStringInFile,
  runInTerminal,
  getTerminalOutput,
  sendToTerminal,
  killTerminal,
  terminalLastCommand,
  terminalSelection,
  manageTodoList,
  runSubagent,
];
const reading = builtIn.filter((tool) => tool.readOnly);

/** OpenAI takes no more in one request. */
const MAX_SENT = 128;

export interface Selection {
  /** The tools that may be called. */
  tools: readonly Tool[];
  /** Those of them that the model is told of. */
  sent: readonly Tool[];
  /** For the user, if that is not all of them. */
  overflow?: string;
  /** Why the tools that change things are left out, if they are. */
  restriction?: string;
  absences: () => ReturnType<ToolSource['absences']>;
}

export function restrictionOf(agent: ChatOptions['agent'], settings: Settings): string | undefined {
  const { value: enabled, source } = settings['chat.agent.enabled'];
  if (!enabled) return `chat.agent.enabled is off in the ${source} settings`;
  return agent === 'ask' ? 'the user chose the Ask agent, which only reads' : undefined;
}

export function selectTools(restriction: string | undefined, source: ToolSource, root: string | null): Selection {
  if (restriction) return { tools: reading, sent: reading, restriction, absences: () => [] };
  const tools = [...builtIn, ...adaptTools(source.tools(root))];
  const overflow = describeOverflow(tools.slice(MAX_SENT));
  return { tools, sent: tools.slice(0, MAX_SENT), overflow, absences: () => source.absences(root) };
}

function describeOverflow(cut: readonly Tool[]): string | undefined {
  if (cut.length === 0) return undefined;
  const servers = [...Map.groupBy(cut, ({ external }) => external?.origin.name)].map(
    ([server, tools]) => `${counted(tools.length, 'tool')} of ${server}`,
  );
  return `A request holds at most ${MAX_SENT} tools, so the model was not told of ${servers.join(', ')}. Disable a server in Settings to make room.`;
}

export function resolveTool(name: string, { tools, sent, restriction, absences }: Selection): Tool {
  const tool = tools.find((candidate) => candidate.name === name);
  if (tool) return tool;
  if (restriction && (name.startsWith('mcp_') || builtIn.some((candidate) => candidate.name === name)))
    throw new Error(`${name} is not enabled: ${restriction}.`);
  const absent = absences().find((server) => name.startsWith(prefixOf(server.name)));
  if (absent) throw new Error(`${name} is not available. The server ${absent.name} offers no tools: ${absent.why}`);
  throw new Error(`There is no tool called ${name}. The tools are: ${sent.map((other) => other.name).join(', ')}.`);
}
