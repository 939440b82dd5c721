import { hash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { isAbsolute, join } from 'node:path';
import type { ServerInput } from '../../preload/contract/mcp.ts';
import type { Variables } from '../processes/environment.ts';
import { absolutePath, contains } from '../workspace/paths.ts';
import type { Configured } from './config-file.ts';
import type { Definition } from './definition.ts';
import { readEnvFile } from './target.ts';
import { hide, tokensIn } from './tokens.ts';
import { expand, namesOf, referencesIn } from './variables.ts';

/** A configured server, as it stands in one workspace. */
export interface Identified extends Configured {
  /** Its file and name. */
  key: string;
  root: string | null;
  inWorkspace: boolean;
  /** What it runs may come from the workspace, although the user configured it. */
  usesFolder: boolean;
  inputs: ServerInput[];
  /** An `envFile` in the workspace is part of what the user accepts, so it is read once, here. */
  envFile?: { path: string; variables?: Variables };
  /** Changes with its program or address. */
  programId: string;
  /** What approvals hold for. Also changes with a variable or header, unless only a token in it does. */
  id: string;
  /** Changes with anything that it is started with. */
  fingerprint: string;
}

const digest = (...parts: unknown[]): string => hash('sha256', JSON.stringify(parts));

/** Starts every id that the server of this key has, whatever its entry says and whichever folder is open. */
export const idPrefix = (key: string): string => digest(key).slice(0, 12);

export function identify(
  server: Configured,
  declared: ServerInput[],
  root: string | null,
  inWorkspace: boolean,
): Identified {
  const { file, name, definition } = server;
  const { disabled: _disabled, tools: _tools, ...running } = definition;
  const inputs = namesOf(definition, 'input').map(
    (id) => declared.find((input) => input.id === id) ?? { id, description: '', password: !id.startsWith('command:') },
  );
  const envFile = envFileWithin(definition, root);
  const usesFolder = root !== null && !inWorkspace && leansOn(root, definition);
  const program = definition.type === 'stdio' ? [definition.command, definition.args, definition.cwd] : definition.url;
  const key = JSON.stringify([file, name]);
  const programId = digest(key, usesFolder && root, program).slice(0, 16);
  const id = idPrefix(key) + digest(programId, plainValues(definition, envFile?.variables)).slice(0, 16);
  const fingerprint = digest(id, running, inputs, envFile?.variables);
  return {
    ...server,
    key,
    programId,
    root,
    inWorkspace,
    usesFolder,
    inputs,
    envFile,
    id,
    fingerprint,
  };
}

/** What could point a server at other data, such as DB=prod. A renewed token does not. */
function plainValues(server: Definition, fromFile: Variables = {}): string[] {
  const table = server.type === 'stdio' ? { ...fromFile, ...server.env, '': server.envFile } : server.headers;
  return Object.entries<string | null | undefined>(table)
    .map(([name, text]) => JSON.stringify([name, text && hide(text, tokensIn(text, name))]))
    .toSorted();
}

function envFileWithin(server: Definition, root: string | null): Identified['envFile'] {
  if (server.type !== 'stdio' || !server.envFile || !root) return undefined;
  if (referencesIn(server.envFile).some(({ kind }) => kind !== 'folder' && kind !== 'fixed')) return undefined;
  const path = absolutePath(expand(server.envFile, { root }).replace(/^file:\/\//, ''), root);
  if (!contains(root, path)) return undefined;
  try {
    return { path, variables: readEnvFile(path) };
  } catch {
    return { path };
  }
}

function leansOn(root: string, server: Definition): boolean {
  if (namesOf(server, 'folder').length > 0 || namesOf(server, 'fixed').includes('cwd')) return true;
  if (server.type !== 'stdio') return false;
  const isRelative = (word: string): boolean => word !== '' && !isAbsolute(word) && !/^(~|-|\$\{)/.test(word);
  if (isRelative(server.envFile ?? '')) return true;
  if (server.cwd) return isRelative(server.cwd);
  // npx and Python look in the current folder before anywhere else.
  const sought = [server.command, ...server.args].filter(isRelative).flatMap((word) => {
    const name = word.replace(/(?<=.)@.*/, '');
    const local = [word, `${word}.py`, join('node_modules', name), join('node_modules', '.bin', name)];
    return word === 'npx' ? ['.npmrc'] : local;
  });
  return sought.some((path) => existsSync(join(root, path)));
}
