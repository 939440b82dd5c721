import { CALL_TOOL } from '../../preload/contract/tools.ts';
import type { ToolSet } from '../settings/customizations/types.ts';
import { adaptTools } from './adapter.ts';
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
import type { ExternalTool } from './external.ts';
import { Names } from './names.ts';
import type { Tool } from './tool.ts';
import { SEARCH_TOOLS } from './virtual.ts';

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

const ownNames = new Set([...builtIn.map(({ name }) => name), CALL_TOOL, SEARCH_TOOLS]);

/** Every tool that a workspace has now, enabled or not. */
export interface Catalog {
  tools: readonly Tool[];
  names: Names;
}

const known = new WeakMap<readonly ExternalTool[], { sets: readonly ToolSet[]; catalog: Catalog }>();

/** The object stays the same while both arrays do. */
export function catalogOf(external: readonly ExternalTool[], sets: readonly ToolSet[]): Catalog {
  const cached = known.get(external);
  if (cached?.sets === sets) return cached.catalog;
  const tools = [...builtIn, ...adaptTools(external, ownNames)];
  const catalog = { tools, names: new Names(tools, sets) };
  known.set(external, { sets, catalog });
  return catalog;
}
