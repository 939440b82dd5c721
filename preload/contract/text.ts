import type { RuleName } from './permissions.ts';

/** Characters that draw nothing, pass for a plain space, move the cursor or change the direction of what follows. */
export const HIDDEN = /(?![\n\t ])[\p{Cc}\p{Cf}\p{Cs}\p{Z}\p{Default_Ignorable_Code_Point}\u2800]/gu;

export function nameOfCharacter(character: string): string {
  return `U+${(character.codePointAt(0) ?? 0).toString(16).toUpperCase().padStart(4, '0')}`;
}

export function visible(text: string): string {
  return text.replace(HIDDEN, (character) => `‹${nameOfCharacter(character)}›`);
}

export function counted(count: number, one: string, many = `${one}s`): string {
  return `${count < 1000 ? count : count.toLocaleString('en')} ${count === 1 ? one : many}`;
}

export function describeRule({ key, source }: RuleName): string {
  // Its expression would tell less than the words before it, and is one click away.
  if (source === 'default' && key.startsWith('/')) return 'default rule';
  return `${{ default: 'default', user: 'your', workspace: 'workspace', policy: 'policy' }[source]} rule ${key}`;
}

export function withTilde(path: string, home: string): string {
  return path.startsWith(home) && /^([\\/]|$)/.test(path.slice(home.length)) ? `~${path.slice(home.length)}` : path;
}
