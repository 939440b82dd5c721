import { parseArgs } from 'node:util';
import { parse, type Word } from 'unbash';
import { bearerFrom } from './snippet-codex.ts';

/** The angle brackets of a `<placeholder>` are swapped for these while the line is parsed, or they would redirect. */
const [OPEN, CLOSE] = ['\uE000', '\uE001'];

function valueOf({ text, value, parts }: Word): string {
  if (/^([A-Za-z]:|\.{1,2})\\[^'"]*$/.test(text)) return text;
  const inner = (parts ?? []).flatMap((part) => (part.type === 'DoubleQuoted' ? [...part.parts] : [part]));
  const variables = new Set(inner.filter(({ type }) => type === 'SimpleExpansion').map((part) => part.text));
  const backticked = inner.filter((part) => part.type === 'CommandExpansion' && part.text.startsWith('`'));
  const uniform = backticked.reduce(
    (rest, part) => rest.replace(part.text, () => `$(${part.text.slice(1, -1)})`),
    value,
  );
  return uniform.replace(/\$(\w+)/g, (whole, name: string) => (variables.has(whole) ? `\${${name}}` : whole));
}

export function wordsOf(line: string): string[] {
  const prepared = line
    .replace(/^[$>] /, '')
    .replace(/ [`^]\n/g, ' ')
    .replace(/<([\w-][\w -]*)>/g, (_whole, name: string) => OPEN + name.replaceAll(' ', '-') + CLOSE);
  const { commands, errors = [] } = parse(prepared);
  const command = commands[0]?.command;
  if (errors.length > 0) throw new Error(`This command line cannot be read: ${errors[0]?.message}.`);
  if (commands.length !== 1 || command?.type !== 'Command' || !command.name || command.redirects.length > 0)
    throw new Error('Paste one command, without pipes or redirections. No shell runs it.');
  return [...command.prefix, command.name, ...command.args]
    .map((node) => {
      if (node.type === 'Word') return valueOf(node);
      return node.type === 'Assignment' && node.value?.type === 'Word'
        ? `${node.name}=${valueOf(node.value)}`
        : prepared.slice(node.pos, node.end);
    })
    .map((word) => word.replaceAll(OPEN, '<').replaceAll(CLOSE, '>'));
}

/** Reads `NAME=value` and `Header: value`. */
export function pairsOf(lines: string[]): Record<string, string> {
  return Object.fromEntries(
    lines.map((line) => {
      const [, name, value = ''] = /^\s*([\w.-]+)\s*[=:](.*)$/s.exec(line) ?? [];
      if (!name) throw new Error('Write each variable as NAME=value, and each header as Name: value.');
      return [name, value.trim()];
    }),
  );
}

const ASSIGNMENT = /^[A-Za-z_]\w*=/;

function plainEntry(words: string[]): { command?: string; args: string[]; env: Record<string, string> } {
  const start = words.findIndex((word, index) => !ASSIGNMENT.test(word) && (index > 0 || word !== 'env'));
  const [command, ...args] = start < 0 ? [] : words.slice(start);
  return { command, args, env: pairsOf(words.slice(0, start).filter((word) => word !== 'env')) };
}

const OPTIONS = {
  transport: { type: 'string', short: 't' },
  scope: { type: 'string', short: 's' },
  env: { type: 'string', short: 'e' },
  header: { type: 'string', short: 'H' },
  url: { type: 'string' },
  'bearer-token-env-var': { type: 'string' },
  'client-id': { type: 'string' },
  'callback-port': { type: 'string' },
} as const;

/** `mcp add` as Claude Code, Codex and Gemini CLI write it. From the command on, options are the server's own. */
function addedEntry(args: string[]): object {
  const { tokens } = parseArgs({ args, options: OPTIONS, strict: false, allowPositionals: true, tokens: true });
  const given: Record<string, string[]> = {};
  let [name, url]: (string | undefined)[] = [];
  let rest: string[] = [];
  for (const token of tokens) {
    if (token.kind === 'option') (given[token.name] ??= []).push(token.value ?? '');
    else if (token.kind === 'positional' && given.env && ASSIGNMENT.test(token.value)) given.env.push(token.value);
    else if (token.kind === 'positional' && !name) name = token.value;
    else if (token.kind === 'positional' && /^https?:\/\//.test(token.value)) url = token.value;
    else {
      rest = args.slice(token.index);
      if (rest.includes('--') && rest.indexOf('--') < 2) rest.splice(rest.indexOf('--'), 1);
      break;
    }
  }
  const {
    transport: [type] = [],
    env = [],
    header = [],
    'bearer-token-env-var': [bearer] = [],
    'client-id': [clientId] = [],
    'callback-port': [port] = [],
  } = given;
  url ??= given.url?.[0] ?? rest[0]?.match(/^https?:\/\/.*/)?.[0];
  const oauth = clientId ? { clientId, callbackPort: port ? Number(port) : undefined } : undefined;
  if (url) return { name, type, url, headers: { ...pairsOf(header), ...bearerFrom(bearer) }, oauth };
  // Some READMEs quote the whole command.
  const entry = plainEntry(rest.length === 1 && /^\w+ /.test(rest[0] ?? '') ? wordsOf(rest.join('')) : rest);
  return { name, ...entry, env: { ...pairsOf(env), ...entry.env } };
}

const INSTALLERS = [
  /^(sudo )?(python[\d.]* -m |uv )?(pip[\dx]?|npm|pnpm|yarn|bun|brew|cargo|go|gem|apt|apt-get|winget|uv|uv tool|dotnet tool)( global| -g)? (install|add|i) /,
  /^(git clone|docker (pull|build)) /,
  /(@smithery\/cli\S*|^smithery|\b(fast)?mcp|mcp-get\S*) (mcp )?(install|add) /,
];

/** The entry that a command line adds or starts. `readJson` reads an argument that holds one. */
export function fromCommand(line: string, readJson: (text: string) => object): object {
  const words = wordsOf(line);
  const [, group, verb, ...rest] = words;
  if (group === '--add-mcp') return readJson(verb ?? '');
  if (group === 'mcp' && verb === 'add') return addedEntry(rest);
  if (INSTALLERS.some((installer) => installer.test(`${words.join(' ')} `)))
    throw new Error(
      'This line installs a server. Paste the JSON or the command that starts it, which the README should give too.',
    );
  if (group !== 'mcp' || verb !== 'add-json') return plainEntry(words);
  const [name, json = ''] = parseArgs({ args: rest, options: OPTIONS, strict: false }).positionals;
  return { name, ...readJson(json) };
}
