import type { ServerReview } from '../../preload/contract/mcp.ts';
import { type Definition, textsOf } from './definition.ts';
import type { Identified } from './identity.ts';
import { hide, tokensIn, tokensOf } from './tokens.ts';
import { inheritedNames, namesOf } from './variables.ts';

/** Anything else could be code, which must not hide behind a name such as TOKEN. */
const PLAIN_TOKEN = /^[\w+/=.~%-]+$/;

const TAKEN = {
  env: 'the value of your environment variable',
  config: 'the value of your setting',
  input: 'what you enter for',
};

const quoted = (word: string): string => (/^[^\s"']+$/.test(word) ? word : JSON.stringify(word));

function lineOf(server: Definition): string {
  return server.type === 'stdio' ? [server.command, ...server.args].map(quoted).join(' ') : server.url;
}

export function summaryOf(server: Definition): string {
  return hide(lineOf(server), tokensOf(server));
}

/** What a server's variables would take from this computer. */
export function warningsOf(
  server: Definition,
  kinds = Object.keys(TAKEN) as (keyof typeof TAKEN)[],
  fromFile?: object,
): string[] {
  const verb = server.type === 'stdio' ? 'It is given' : 'It sends to that address';
  const unless = server.type === 'stdio' && server.envFile && !fromFile ? ', unless its envFile sets that' : '';
  return kinds.flatMap((kind) =>
    kind === 'env'
      ? inheritedNames(server, Object.keys(fromFile ?? {})).map((name) => `${verb} ${TAKEN.env} ${name}${unless}.`)
      : namesOf(server, kind).map((name) => `${verb} ${TAKEN[kind]} ${name}.`),
  );
}

/** The command and address are shown whole. Only a token that is the value of a variable or header is not. */
export function reviewOf({ definition: server, envFile, fingerprint, root }: Identified): ServerReview {
  const warnings = new Set(warningsOf(server, undefined, envFile?.variables));
  const pairs = (label: string, table: object = {}, sign = '='): [string, string][] =>
    Object.entries(table).flatMap(([name, value]: [string, unknown]): [string, string][] => {
      if (value === undefined) return [];
      const text = typeof value === 'string' ? value : JSON.stringify(value);
      const shown = hide(
        text,
        tokensIn(text, name).filter((token) => PLAIN_TOKEN.test(token)),
      );
      if (shown !== text) warnings.add(`The value of ${name} looks like a token, so only the file shows all of it.`);
      return [[label, value === null ? `${name} is unset` : name + sign + shown]];
    });
  if (server.type !== 'stdio') {
    if (textsOf(server).some(([text]) => /\$\{(userHome|workspace|cwd)/.test(text)))
      warnings.add('It sends to that address the name of a folder on this computer.');
    const rows = [...pairs('Header', server.headers, ': '), ...pairs('Sign-in', server.oauth, ': ')];
    return { fingerprint, warnings: [...warnings], rows: [['Address', server.url], ...rows] };
  }
  if (server.envFile && !envFile)
    warnings.add(`It is given all variables in ${server.envFile}, whatever they are then.`);
  const rows: [string, string][] = [
    ['Command', lineOf(server)],
    ['Folder', server.cwd ?? root ?? ''],
    ...(server.envFile ? [['Variables file', server.envFile] satisfies [string, string]] : []),
    ...pairs('From that file', envFile?.variables),
    ...pairs('Variable', server.env),
  ];
  return { fingerprint, rows, warnings: ['It runs as you, with your files and your environment.', ...warnings] };
}
