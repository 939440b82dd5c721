import { hash } from 'node:crypto';
import type { ExternalTool } from './external.ts';

const MAX_LENGTH = 64;
const MAX_SERVER_LENGTH = 24;
const HASH_LENGTH = 8;

function safe(name: string): string {
  return name.replace(/[^\w-]+/g, '_');
}

/** How the aliases of a server's tools start. */
export function prefixOf(server: string): string {
  return `mcp_${safe(server.toLowerCase()).slice(0, MAX_SERVER_LENGTH)}_`;
}

function marked(alias: string, ...identity: string[]): string {
  const mark = hash('sha256', JSON.stringify(identity)).slice(0, HASH_LENGTH);
  return `${alias.slice(0, MAX_LENGTH - HASH_LENGTH - 1)}_${mark}`;
}

/** An extension's tool keeps its name, by which the extension's own code and prompts know it. */
function aliasOf({ origin, name }: ExternalTool, taken: ReadonlySet<string>): string {
  const alias = origin.extension ? name.replace(/^(?=[\d-]|mcp_)/, '_') : prefixOf(origin.name) + safe(name);
  const losesMuch = alias.length > MAX_LENGTH || /[^ -~]/.test(origin.name + name);
  return losesMuch || taken.has(alias) ? marked(alias, origin.name, name) : alias;
}

/** The tools by names that every provider accepts. The order of `tools` has no bearing on them. */
export function byAlias(
  tools: readonly ExternalTool[],
  taken: ReadonlySet<string> = new Set(),
): Map<string, ExternalTool> {
  return new Map(
    [...Map.groupBy(tools, (tool) => aliasOf(tool, taken))].flatMap(([alias, group]) =>
      group.map((tool) => [group.length === 1 ? alias : marked(alias, tool.origin.id, tool.name), tool] as const),
    ),
  );
}

/** What users' files may call a tool. VS Code writes a server's name in lower case, with `-` for white space. */
export function referencesOf({ origin, name: own, reference: name = own }: ExternalTool): string[] {
  const servers = new Set([origin.name.toLowerCase().replace(/\s+/g, '-'), origin.name]);
  return [...[...servers].flatMap((server) => [`${server}/${name}`, `${server}/*`, server]), name];
}
