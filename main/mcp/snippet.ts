import { getNodeValue } from 'jsonc-parser';
import { z } from 'zod';
import { firstMistake } from '../settings/first-mistake.ts';
import { parseJsonc } from '../settings/jsonc-file.ts';
import { GROUPS } from './config-file.ts';
import { type Definition, definition } from './definition.ts';
import { CODEX_TABLE, fromCodex } from './snippet-codex.ts';
import { fromCommand, wordsOf } from './snippet-command.ts';

/** Other keys are kept as they are, for the editor that shares the file. */
const declaredInputs = z.array(z.looseObject({ id: z.string() })).catch([]);
export type DeclaredInput = z.infer<typeof declaredInputs>[number];

export interface Snippet {
  servers: [name: string, server: Definition][];
  inputs: DeclaredInput[];
}

const ENTRY_KEYS = ['command', 'url', 'serverUrl', 'httpUrl'];
const LAUNCHER_WORDS = /^(-|\$|(npx|uvx?|bunx?|pnpm|dlx|pipx|node|deno|python3?|docker|run|cmd|\/c)$|\w+=|[A-Z_]+$)/;
const DOTS_OUTSIDE_TEXT = /("(?:[^"\\\n]|\\.)*"|\/\/.*|\/\*[^]*?\*\/)|(?:\.{3}|…)[ \t]*,?/g;
const PROSE_BEFORE_JSON = /^[^{]*?(?:[:.] +|(?<!\\)\n[ \t]*)(?=\{\s*["/]|"[^"\n]*"\s*:\s*\{)/;
const LOCAL_ADDRESS = /^(localhost|\d+(\.\d+){3}|\[[\d:a-f]+\])(:\d+)?(\/\S*)?$/i;
const BARE_ADDRESS = /^([a-z\d-]+\.)+[a-z]{2,}(:\d+)?\/\S*$/i;
const PAGE_ABOUT_SERVER =
  /^(www\.)?((github\.com|npmjs\.com|pypi\.org|hub\.docker\.com|smithery\.ai)\/|gitlab\.com\/(?!api\/))/;

function readJson(text: string): object {
  // READMEs mark what they leave out with dots, and often leave out the outer braces too.
  const whole = text.replace(DOTS_OUTSIDE_TEXT, '$1').replace(/,\s*$/, '');
  const isFragment = /^(\s|\/\/.*\n)*"/.test(whole);
  const { root, error } = parseJsonc(isFragment ? `{${whole}\n}` : whole);
  if (error || !root) throw new Error(`Line ${error?.line ?? 1} of the snippet: ${error?.message ?? 'It is empty'}.`);
  return getNodeValue(root) as object;
}

/** An install button's link holds the entry itself, so nothing is fetched. */
function fromLink(text: string): object {
  const link = URL.parse(text);
  if (!link) throw new Error('This address cannot be read.');
  const { searchParams: query, protocol, pathname } = link;
  const isWeb = /^https?:$/.test(protocol);
  const wrapped = pathname === '/redirect' && query.get('url');
  if (wrapped && wrapped.startsWith('vscode')) return fromLink(wrapped);
  const config = /mcp\/install|install-mcp/.test(pathname) && query.get('config');
  if (config) {
    const json = config.startsWith('{') ? config : Buffer.from(config.replaceAll(' ', '+'), 'base64').toString();
    return { ...readJson(`{"inputs": ${query.get('inputs') ?? '[]'}}`), name: query.get('name'), ...readJson(json) };
  }
  if (PAGE_ABOUT_SERVER.test(link.hostname + pathname))
    throw new Error('This is a page about a server. Paste the JSON or the command that its README gives.');
  return isWeb ? { url: text } : readJson(decodeURIComponent(text.slice(text.indexOf('?') + 1)));
}

function nameFor(server: Definition): string {
  if (server.type !== 'stdio') {
    const labels = URL.parse(server.url)?.hostname.split('.') ?? [];
    return labels.find((label) => /^(?!(mcp|api|www)$)[a-z][\w-]*$/.test(label)) ?? 'server';
  }
  const program = [server.command, ...server.args].find((word) => !LAUNCHER_WORDS.test(word)) ?? '';
  const parts = program.replace(/(?<=.)@[^/]*$|:[\w.-]+$|\.\w{2,3}$/, '').split(/[\\/]/);
  const names = parts.map((part) =>
    part.replace(/^@|\b(mcp|server|index|main|dist|build)\b/g, '').replace(/^\W+|\W+$/g, ''),
  );
  return names.findLast((name) => /^[\w.-]+$/.test(name)) ?? 'server';
}

/** Zed nests the command, and some READMEs put a whole line in it. A path with a space in it is no such line. */
function withPlainCommand(fields: Record<string, unknown>): Record<string, unknown> {
  const { command } = fields;
  const nested = z.looseObject({ path: z.string() }).safeParse(command).data;
  if (nested) return { ...fields, ...nested, command: nested.path };
  const isLine = typeof command === 'string' && /^([\w.-]+ +\S|\S+ +--?\w)/.test(command);
  return isLine ? { ...fields, command: wordsOf(command) } : fields;
}

/** Finds the entries, under whatever an app wraps them in. */
function collect(value: unknown, key: string | undefined, into: Snippet): void {
  if (typeof value !== 'object' || value === null || Array.isArray(value)) return;
  const { inputs, ...fields } = withPlainCommand(value as Record<string, unknown>);
  into.inputs.push(...declaredInputs.parse(inputs));
  const isEntry = ENTRY_KEYS.some((name) => typeof fields[name] === 'string' || Array.isArray(fields[name]));
  if (!isEntry || GROUPS.some((group) => group in fields)) {
    for (const [name, inner] of Object.entries(fields)) collect(inner, name, into);
    return;
  }
  const name = key ?? z.string().safeParse(fields.name).data;
  const { data, error } = definition.safeParse(fields);
  if (error) throw new Error([name, firstMistake(error)].filter(Boolean).join(': '));
  into.servers.push([name?.trim() || nameFor(data), data]);
}

function read(text: string): object {
  if (/^(https?:\/\/\S+$|(vscode(-insiders)?|cursor):)/i.test(text)) return fromLink(text);
  if (LOCAL_ADDRESS.test(text)) return fromLink(`http://${text}`);
  if (BARE_ADDRESS.test(text)) return fromLink(`https://${text}`);
  if (CODEX_TABLE.test(text)) return fromCodex(text);
  if (/^([{[]|\/[/*]|"[^"\n]*"\s*:)/.test(text)) return readJson(text);
  const prose = PROSE_BEFORE_JSON.exec(text)?.[0];
  return prose ? readJson(text.slice(prose.length, text.lastIndexOf('}') + 1)) : fromCommand(text, readJson);
}

/** Reads what a README tells people to paste, type or click. It runs and fetches nothing. */
export function parseSnippet(pasted: string): Snippet {
  const lines = pasted.replace(/\r\n?/g, '\n').trim();
  const fenced = /^[ \t]*(```+|~~~+).*\n([^]*?)(\n[ \t]*\1|$(?![^]))/m.exec(lines)?.[2];
  const text = (fenced ?? lines.replace(/^`+([^`]+)`+$/, '$1')).trim();
  const snippet: Snippet = { servers: [], inputs: [] };
  collect(read(text), undefined, snippet);
  if (snippet.servers.length === 0) throw new Error('No server was found in this. One needs a "command" or a "url".');
  return snippet;
}
