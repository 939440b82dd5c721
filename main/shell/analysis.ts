import type { Access, Argument, Sweep } from './usage.ts';

/** An alias or function. Without text, what it runs is unknown. */
export interface Definition {
  kind: 'alias' | 'function';
  text: string | undefined;
}

/** What the shell that will run a line holds now. */
export interface ShellState {
  /** PowerShell's names are asked for in lower case. */
  definitions: (name: string) => Definition[];
  /** Options that are on, by the shell's own names, such as `dotglob`. */
  options: ReadonlySet<string>;
  variables: Partial<Record<string, string>>;
}

/** Everything outside the line that its meaning depends on. */
export interface World extends ShellState {
  cwd: string;
  home: string;
  /** The names in a folder: none if there is no such folder. It throws once a line has looked at too many. */
  entries: (folder: string) => string[];
  canEnter: (folder: string) => boolean;
  /** Where a path leads, with links resolved. */
  real: (path: string) => string;
}

interface FileUse {
  access: Access;
  /** Absolute, with any `..` left in, since it may follow a link. Undefined if it cannot be known. */
  path: string | undefined;
  /** The shell opens it, and not the program, so no rule for the program covers it. */
  redirected?: true;
}

/** One command of a line. */
export interface Part {
  /** As written, without redirections. This is what allow rules match. */
  text: string;
  /** Where it stands in the line. What a wrapper, alias or function runs has no place of its own. */
  span?: [start: number, end: number];
  /** The name and the arguments after quoting and expansion. */
  words: Argument[];
  /** Other ways to write the same command, which `false` rules see too. */
  spellings: Argument[][];
  /** The variables that it sets. Only a rule that spells them out allows it. */
  assignments: string[];
  /** The default rule that allows it, if there is no doubt and all that is `inner` is allowed too. */
  rule?: string;
  doubt?: string;
  /** Syntax that can run or change things out of sight. No rule for a single command covers it. */
  opaque?: true;
  /** It needs no rule of its own, as with an alias, a function or a loop, and is allowed if all that is `inner` is. */
  defined?: true;
  inner: Part[];
  files: FileUse[];
  sweeps: (Sweep & { cwd: string })[];
  /** The folders in which it may run. Undefined is one that cannot be known. */
  folders: (string | undefined)[];
  usesGit?: true;
}

export interface Analysis {
  parts: Part[];
  /** Why the line cannot be understood. Then no rule allows it, and `parts` holds what could be found. */
  failure?: string;
  /** In spite of the failure, `parts` has every command. Only the files that they touch are in doubt. */
  complete?: boolean;
}
