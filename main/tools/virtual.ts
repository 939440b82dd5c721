import { z } from 'zod';
import { counted } from '../../preload/contract/text.ts';
import { CALL_TOOL } from '../../preload/contract/tools.ts';
import type { Searchable, ToolIndex } from './search/tool-index.ts';
import { defineTool, type Tool } from './tool.ts';

export const SEARCH_TOOLS = 'search_tools';

const BYTES_PER_TOKEN = 4;
const RESULTS = 5;
const MAX_DESCRIPTION = 2000;
/** In characters. The best match is given whole, however long. */
const MAX_DEFINITIONS = 20_000;
const MAX_SERVER_NAMES = 400;

const knownTokens = new WeakMap<Tool, number>();

/** About what a tool's definition adds to a request. */
export function tokensOf(tool: Tool): number {
  let tokens = knownTokens.get(tool);
  if (tokens === undefined) {
    const { name, description, inputSchema } = tool;
    tokens = Math.ceil(Buffer.byteLength(JSON.stringify({ name, description, inputSchema })) / BYTES_PER_TOKEN);
    knownTokens.set(tool, tokens);
  }
  return tokens;
}

/** What a model needs to call virtual tools, a line for each, as far as there is room. */
export function describeTools(tools: readonly Tool[]): string {
  const lines: string[] = [];
  let room = MAX_DEFINITIONS;
  for (const { name, description, inputSchema } of tools) {
    const line = JSON.stringify({ name, description: description.slice(0, MAX_DESCRIPTION), parameters: inputSchema });
    if ((room -= line.length) < 0 && lines.length > 0) break;
    lines.push(line);
  }
  const left = tools.length - lines.length;
  if (left > 0) lines.push(`[${counted(left, 'more tool')} did not fit. ${SEARCH_TOOLS} finds them.]`);
  return lines.join('\n');
}

/** `realCall` takes a well-formed call away before it gets here. */
const callTool = defineTool({
  name: CALL_TOOL,
  references: [],
  description: `Call a tool that ${SEARCH_TOOLS} found, or whose definition the user gave.`,
  readOnly: true,
  input: { name: z.string().min(1), arguments: z.looseObject({}).optional() },
  prepare: () => {
    throw new Error(`Give the name of a tool that ${SEARCH_TOOLS} found.`);
  },
});

function serverOf({ external }: Tool): string {
  return external?.origin.name ?? 'built-in';
}

/** The two tools through which a model reaches the hidden ones. Only the `lasting` shape their definitions. */
export function virtualTools(hidden: readonly Tool[], lasting: readonly Tool[]): Tool[] {
  const servers = [...new Set(lasting.map(serverOf))];
  let room = MAX_SERVER_NAMES;
  const named = servers.filter((name) => (room -= Buffer.byteLength(name) + 2) >= 0);
  const sources = [...named, ...(named.length < servers.length ? ['others'] : [])].join(', ');
  let index: Promise<ToolIndex<Searchable & { tool: Tool }>> | undefined;
  const searchTools = defineTool({
    name: SEARCH_TOOLS,
    references: [],
    description: `Find more tools, by what they do or by name, and then use ${CALL_TOOL}. Search before you say that you cannot do something. They come from: ${sources}.`,
    readOnly: true,
    input: { query: z.string().min(1).max(1000) },
    prepare: ({ query }) => ({
      effects: [{ kind: 'chat', subject: 'the list of tools' }],
      label: { action: 'discover', subject: query },
      question: 'Search the tools?',
      preview: () => ({ kind: 'text', text: query }),
      run: async () => {
        index ??= import('./search/tool-index.ts').then(({ ToolIndex: Index }) => new Index(hidden.map(searchable)));
        const built = await index;
        const exact = hidden.find(({ name }) => name === query.trim());
        const found = exact ? [exact] : built.search(query, RESULTS).map(({ tool }) => tool);
        return {
          text: describeTools(found) || `No tool fits. Try other words. The tools come from: ${servers.join(', ')}.`,
          summary: { note: counted(found.length, 'tool') },
        };
      },
    }),
  });
  return [searchTools, callTool];
}

function searchable(tool: Tool): Searchable & { tool: Tool } {
  const { external, references, name, description, inputSchema } = tool;
  return { tool, server: serverOf(tool), name: (external && references.at(-1)) ?? name, description, inputSchema };
}
