import type { ServerDraft } from '../../preload/contract/mcp.ts';
import { type Definition, mapTexts } from './definition.ts';
import { pairsOf } from './snippet-command.ts';
import { type DeclaredInput, parseSnippet } from './snippet.ts';
import { isSecretName, tokensIn } from './tokens.ts';
import { VARIABLE } from './variables.ts';

const PLACEHOLDERS = [
  /<[\w-][\w -]*>|\{\{[\w -]+\}\}/,
  /(?:[A-Za-z]:)?(?:[\\/]absolute)?[\\/]?\bpath[\\/]to[\\/][^\s,:]*/,
  /(?:[A-Za-z]:)?[\\/](?:Users|home)[\\/](?:username|your[\w-]*)(?=[\\/])/,
  /(?<![\w-])(?:[a-z]+[_-])?(?:(?:your|insert|replace)[_-][\w-]+|[\w-]{1,60}[_-]here\b|x{4,}[x-]*\b)|^\w*[_-]?\.{3}$|^your [\w ]+$/,
];
const SECRET_WORD = /key|token|secret|pass/i;
const WORKING_FOLDER = /\$\(pwd\)|\$\{(PWD|pwd)\}|\$PWD\b/g;
const SUBSTITUTION = /\$\((?:[^()]|\([^()]*\))+\)/g;
const VARIABLE_OR_PLACEHOLDER = new RegExp([VARIABLE, ...PLACEHOLDERS].map(({ source }) => source).join('|'), 'gi');

/** What adding a draft would write, and the tokens that go to the keychain instead. */
export interface Addition {
  servers: [name: string, server: Definition][];
  inputs: DeclaredInput[];
  values: Map<string, string>;
}

export function claim(wanted: string, taken: Set<string>): string {
  let name = wanted;
  for (let count = 2; taken.has(name); count++) name = `${wanted}-${count}`;
  taken.add(name);
  return name;
}

export function inputId(server: string, label: string): string {
  const id = `${server}-${label}`.toLowerCase().replace(/[^a-z\d]+/g, '-');
  return id.replace(/^-|-$/g, '') || 'value';
}

export function replaceTokens(text: string, field: string, by: (label: string, token: string) => string): string {
  const label = isSecretName(field) ? field : 'token';
  return tokensIn(text, field).reduce((rest, token) => {
    // Only between variables, since a token such as "password" may also be part of an input's name.
    const pieces = rest.split(VARIABLE);
    const replace = (piece: string): string => piece.replaceAll(token, () => by(label, token));
    return pieces.map((piece, index) => (index % 2 ? `\${${piece}}` : replace(piece))).join('');
  }, text);
}

/** Nothing that is `taken` is reused: a snippet must neither replace a server nor get another's secret. */
export function planAddition(
  draft: Omit<ServerDraft, 'inWorkspace'>,
  taken: { names: string[]; ids: string[] },
): Addition {
  const snippet = parseSnippet(draft.text);
  const pairs = pairsOf(draft.pairs.split('\n').filter((line) => line.trim()));
  const [names, ids] = [new Set(taken.names), new Set(taken.ids)];
  const addition: Addition = { servers: [], inputs: [], values: new Map() };
  const made = new Map<string, string>();
  const input = (meaning: string, declared: DeclaredInput, value?: string): string => {
    if (!made.has(meaning)) {
      const id = claim(declared.id, ids);
      made.set(meaning, id);
      addition.inputs.push({ type: 'promptString', ...declared, id });
      if (value) addition.values.set(id, value);
    }
    return `\${input:${made.get(meaning)}}`;
  };

  for (const [pastedName, pasted] of snippet.servers) {
    const name = claim((snippet.servers.length === 1 && draft.name.trim()) || pastedName, names);
    const ask = (label: string, found: string, password: boolean, value?: string): string => {
      const description = value || !found || label === found ? label : `${label}, in place of ${found}`;
      return input(JSON.stringify([name, label, found]), { id: inputId(name, label), description, password }, value);
    };
    const protect = (text: string, field: string): string => {
      if (!text && isSecretName(field)) return ask(field, '', true);
      // No shell runs the entry, so what one would fill in is asked for. A script that is given to a shell keeps it.
      const isScript =
        /^(l?c|command)$/i.test(field) && pasted.type === 'stdio' && /(sh|shell)(\.exe)?$/.test(pasted.command);
      const filled = isScript
        ? text
        : text
            .replace(WORKING_FOLDER, '${workspaceFolder}')
            .replace(SUBSTITUTION, (found) =>
              ask(field || 'value', found, isSecretName(field) || SECRET_WORD.test(found)),
            );
      const asking = filled.replace(VARIABLE_OR_PLACEHOLDER, (found) => {
        const id = /^\$\{input:(.+)\}$/s.exec(found)?.[1];
        if (id && !text.includes(found)) return found;
        if (id) return input(found, snippet.inputs.find((declared) => declared.id === id) ?? { id, password: true });
        if (found.startsWith('${')) return found;
        const secret = isSecretName(field) || SECRET_WORD.test(found);
        return ask(/^(url|command|cwd|)$/.test(field) ? found : field, found, secret);
      });
      return replaceTokens(asking, field, (label, token) => ask(label, token, true, token));
    };
    const server: Definition =
      pasted.type === 'stdio'
        ? { ...pasted, env: { ...pasted.env, ...pairs } }
        : { ...pasted, headers: { ...pasted.headers, ...pairs } };
    addition.servers.push([name, mapTexts(server, protect)]);
  }
  return addition;
}

/** An entry as a person would write it, without what is empty. */
export function entryOf(server: Definition): object {
  return Object.fromEntries(
    Object.entries(server).filter(([key, value]) =>
      typeof value === 'object' ? key === 'tools' || Object.keys(value).length > 0 : value,
    ),
  );
}
