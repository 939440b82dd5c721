import { secretValues } from '../workspace/env-values.ts';
import { type Definition, textsOf } from './definition.ts';

/** Masking anything shorter would hide ordinary words. */
const MIN_LENGTH = 6;
const SECRET_NAME = /(key|secret|token|password|passwd|credentials?|authorization|cookie|(\b|_)(pat|pass|auth))$/i;
const PATH = /^([.~]{0,2}[\\/]|[A-Za-z]:[\\/])/;
const KNOWN_TOKEN = /\b(gh[pousr]_|github_pat_|glpat-|xox[a-z]-|[sr]k[-_]|ntn_|hf_)(?=[\w-]*\d)[\w-]{16,}/g;

export const isSecretName = (name: string): boolean => SECRET_NAME.test(name);

/** The tokens and passwords in the value of a variable, header or option, or in an address. */
export function tokensIn(text: string, name: string): string[] {
  const named = [
    [name, text.replace(/^(Bearer|Basic|Token) +/i, '')],
    ...[...text.matchAll(/\b([\w-]{1,60})(?:=|: ?(?!\/\/))(?:(?:Bearer|Basic|Token) +)?([^\s&]+)/gi)].map((match) =>
      match.slice(1),
    ),
    ['token', /^Bearer +(\S+)$/i.exec(text)?.[1]],
    ['password', /:\/\/[^\s:/]*:([^\s/]+)@/.exec(text)?.[1]],
  ].flatMap(([key = '', value = '']) => (isSecretName(key) && !PATH.test(value) && !/\s/.test(value) ? [value] : []));
  // Some hosted servers carry the key in their path.
  const inAddress = name === 'url' ? secretValues(`URL="${text}"`).map(({ value }) => value) : [];
  const all = [...named, ...(text.match(KNOWN_TOKEN) ?? []), ...inAddress];
  return [...new Set(all)].filter((token) => token.length >= MIN_LENGTH && !/\$[{(]|^-/.test(token));
}

/** The parts of an input's value that must be neither shown nor stored in the clear. */
export function secretsInInput({ id, password }: { id: string; password?: unknown }, value: string): string[] {
  return password || isSecretName(id) ? [value] : tokensIn(value, '');
}

export function tokensOf(server: Definition): string[] {
  return textsOf(server).flatMap(([text, name]) => tokensIn(text, name));
}

export function hide(text: string, secrets: readonly string[]): string {
  return secrets
    .filter((secret) => secret.length >= MIN_LENGTH)
    .toSorted((a, b) => b.length - a.length)
    .reduce((rest, secret) => rest.replaceAll(secret, '‹hidden›'), text);
}
