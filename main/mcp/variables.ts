import { homedir } from 'node:os';
import { basename, sep } from 'node:path';
import { type Definition, textsOf } from './definition.ts';

/** A default may itself hold one variable. */
export const VARIABLE = /\$\{((?:[^{}]|\$\{[^{}]*\})+)\}/g;

export interface Reference {
  kind: 'input' | 'env' | 'config' | 'folder' | 'fixed';
  name: string;
  /** Stands in for a variable of the environment that is not set, or empty. */
  fallback?: string;
  /** Written without `env:`, so the entry's own variables come first. */
  bare?: boolean;
}

const FIXED: Record<string, (root: string | null) => string> = {
  userHome: () => homedir(),
  pathSeparator: () => sep,
  '/': () => sep,
  cwd: (root) => root ?? homedir(),
};

/** Undefined for what is no variable of Belay's, such as a shell's `${1}`. */
function parse(inside: string): Reference | undefined {
  const [, folder] = /^(workspace(?:Folder|Root|FolderBasename))(:.*)?$/.exec(inside) ?? [];
  if (folder) return { kind: 'folder', name: folder };
  if (Object.hasOwn(FIXED, inside)) return { kind: 'fixed', name: inside };
  const [, prefix, name, fallback] = /^(env:)?([A-Za-z_]\w*)(?::-(.*))?$/s.exec(inside) ?? [];
  if (name) return { kind: 'env', name, fallback: fallback ?? (prefix && ''), bare: !prefix };
  const [, kind, rest] = /^(input|config|command|env):(.+)$/s.exec(inside) ?? [];
  if (!rest) return undefined;
  // An editor's command cannot run here, so the user gives what it would have.
  if (kind === 'command') return { kind: 'input', name: inside };
  return { kind: kind as Reference['kind'], name: rest, fallback: '' };
}

export function referencesIn(text: string): Reference[] {
  return [...text.matchAll(VARIABLE)].flatMap(([, inside = '']) => {
    const reference = parse(inside);
    return reference ? [reference, ...referencesIn(reference.fallback ?? '')] : [];
  });
}

export function namesOf(server: Definition, kind: Reference['kind']): string[] {
  const references = textsOf(server).flatMap(([text]) => referencesIn(text));
  return [...new Set(references.filter((reference) => reference.kind === kind).map(({ name }) => name))];
}

/** The variables that come from the login environment, since neither `env` nor its file gives them. */
export function inheritedNames(server: Definition, fromFile: string[] = []): string[] {
  if (server.type !== 'stdio') return namesOf(server, 'env');
  const own = new Set<string>();
  const inherited = (text: string): string[] =>
    referencesIn(text).flatMap(({ kind, name, bare }) => (kind === 'env' && !(bare && own.has(name)) ? [name] : []));
  const names = inherited(server.envFile ?? '');
  for (const name of fromFile) own.add(name);
  for (const [name, text] of Object.entries(server.env)) {
    names.push(...inherited(text ?? ''));
    if (text === null) own.delete(name);
    else own.add(name);
  }
  return [...new Set([...names, ...[server.command, ...server.args, server.cwd ?? ''].flatMap(inherited)])];
}

export interface Values {
  root: string | null;
  input?: (id: string) => string | undefined;
  env?: (name: string) => string | undefined;
  own?: (name: string) => string | undefined;
  config?: (key: string) => string | undefined;
}

/** Fills in variables in one pass, so that a value is never taken for a variable. */
export function expand(text: string, values: Values): string {
  return text.replace(VARIABLE, (whole, inside: string) => {
    const reference = parse(inside);
    return reference ? valueOf(reference, values) : whole;
  });
}

function valueOf({ kind, name, fallback, bare }: Reference, values: Values): string {
  const { root } = values;
  const fail = (message: string): never => {
    throw new Error(message);
  };
  switch (kind) {
    case 'fixed':
      return FIXED[name]?.(root) ?? '';
    case 'folder':
      if (!root) return fail(`It uses \${${name}}, so it needs an open folder.`);
      return name.endsWith('Basename') ? basename(root) : root;
    case 'input':
      return values.input?.(name) ?? fail(`It needs a value for ${name}. Give it in Settings.`);
    case 'config':
      return values.config?.(name) ?? fail(`It uses the setting ${name}. Add that to your own settings.json.`);
    case 'env': {
      const value = (bare ? values.own?.(name) : undefined) ?? values.env?.(name);
      if (fallback !== undefined) return value || expand(fallback, values);
      return (
        value ??
        fail(`It uses the variable ${name}, which is not set. Set it in your shell's profile and start Belay again.`)
      );
    }
  }
}
