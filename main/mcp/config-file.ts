import { join } from 'node:path';
import { findNodeAtLocation, getNodeValue, type JSONPath, type Node } from 'jsonc-parser';
import type { ServerInput } from '../../preload/contract/mcp.ts';
import type { SettingsProblem } from '../../preload/contract/settings.ts';
import { firstMistake } from '../settings/first-mistake.ts';
import { lineAt, NOT_UTF8, properties, readJsonc, UNDECODABLE } from '../settings/jsonc-file.ts';
import { type Definition, definition, inputDefinition } from './definition.ts';

export const MAX_SERVERS = 200;
const MAX_ENTRY_LENGTH = 20_000;
const MAX_PROBLEMS = 20;
export const GROUPS = ['servers', 'mcpServers'];

export interface Configured {
  name: string;
  file: string;
  line: number;
  /** The key of the file that holds it. */
  group: string;
  definition: Definition;
}

export interface ConfigFile {
  servers: Configured[];
  inputs: ServerInput[];
  /** Also those of entries with a mistake. */
  names: string[];
  /** Where a new server goes. */
  group: string;
  problems: SettingsProblem[];
}

/** Of servers with one name, the one from the earliest of these wins. */
export function configFiles(userData: string, root: string | null): string[] {
  return [...(root ? [join(root, '.vscode', 'mcp.json'), join(root, '.mcp.json')] : []), join(userData, 'mcp.json')];
}

/** `sectionsOf` finds the servers and inputs of a file that does not have them at its top. */
export function readConfig(file: string, sectionsOf = properties): ConfigFile {
  const { text, root, error, errorOffsets = [] } = readJsonc(file);
  const problems: SettingsProblem[] = error ? [{ file, ...error, suspendsApprovals: false }] : [];
  const report = (node: Node, message: string, path: PropertyKey[] = []): void => {
    if (problems.length >= MAX_PROBLEMS) return;
    const { offset } = findNodeAtLocation(node, path as JSONPath) ?? node;
    problems.push({ file, line: lineAt(text, offset), message, suspendsApprovals: false });
  };
  const servers = new Map<string, Configured>();
  const names = new Set<string>();
  const inputs: ServerInput[] = [];

  const readServer = (group: string, name: string, node: Node): void => {
    if (names.has(name)) report(node, `${name}: it stands twice, and only this one counts`);
    names.add(name);
    servers.delete(name);
    // What is understood of a broken entry may not be what it means.
    if (errorOffsets.some((offset) => offset >= node.offset && offset < node.offset + node.length)) return;
    if (servers.size >= MAX_SERVERS) return report(node, `${name}: a file can hold ${MAX_SERVERS} servers at most`);
    if (node.length > MAX_ENTRY_LENGTH) return report(node, `${name}: an entry can hold 20,000 characters at most`);
    const { data, error } = definition.safeParse(getNodeValue(node));
    if (error) return report(node, `${name}: ${firstMistake(error)}`, error.issues[0]?.path);
    if (JSON.stringify([name, data]).includes(UNDECODABLE)) return report(node, `${name}: ${NOT_UTF8}`);
    if (!name.trim()) return report(node, 'A server needs a name');
    servers.set(name, { name, file, group, line: lineAt(text, node.offset), definition: data });
  };
  const readInput = (node: Node): void => {
    const { data, error } = inputDefinition.safeParse(getNodeValue(node));
    if (data) inputs.push(data);
    else report(node, `inputs: ${firstMistake(error)}`, error.issues[0]?.path);
  };

  const top = sectionsOf(root);
  for (const [key, node] of top) {
    if (GROUPS.includes(key)) {
      if (node.type !== 'object') report(node, `${key}: expected an object, with a server under each name`);
      else for (const [name, entry] of properties(node)) readServer(key, name, entry);
    } else if (key === 'inputs') {
      if (node.type !== 'array') report(node, 'inputs: expected a list');
      else node.children?.forEach(readInput);
    } else if (/^\W*(mcp|(mcp)?[\W_]*servers?)\W*$/i.test(key) || definition.safeParse(getNodeValue(node)).success) {
      report(node, `${key}: servers are read only from "servers" or "mcpServers", at the top of the file`);
    }
  }
  const group = top.find(([key]) => GROUPS.includes(key))?.[0] ?? 'servers';
  return { servers: [...servers.values()], inputs, names: [...names], group, problems };
}
