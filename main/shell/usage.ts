/** An argument as the program gets it. Undefined stands for any number of arguments whose values cannot be known. */
export type Argument = string | undefined;

/** `list` sees only names, sizes and times, so it does not give away a secret file. */
export type Access = 'read' | 'list' | 'write';

/** A read of files that the command does not name one by one. */
export type Sweep =
  /** `flags` make `rg --files` list every file below `path` that the command would open, or more. */
  | {
      kind: 'folder';
      path: string;
      flags: string[];
      /** It does not happen when the command's input is a pipe or a file. */
      unlessPiped?: true;
    }
  /** `args` make git list the files whose content the command would show, or name a check in `workspace/reach.ts`. */
  | { kind: 'git'; args: string[] };

/** What a wrapper such as `sudo`, `xargs` or `sh -c` runs. */
export type Wrapped =
  /** `inShell`: it may be a builtin of the calling shell, as after `command`. `assignments` are variable names. */
  | { words: Argument[]; assignments?: string[]; inShell?: true }
  /** Text for a POSIX shell. */
  | { script: Argument };

/** What a program does with its arguments, as far as its table knows. */
export interface Usage {
  /** The name of the default rule that allows it unless there is doubt, such as `ls` or `git status`. */
  rule?: string;
  /** Why it may do more than the rest says, as a sentence for the user without a full stop. */
  doubt?: string;
  /** Also filled in spite of doubt, since a user's rule may allow the command. */
  paths?: { access: Access; path: Argument }[];
  sweeps?: Sweep[];
  wrapped?: Wrapped[];
  /** The folder that it changes to first, as with `git -C`. Its paths, sweeps and wrapped commands start there. */
  folder?: { path: Argument };
  /** It reads the configuration of the git repository around its folder. */
  usesGit?: true;
  /** The arguments without the options that precede a verb, for `false` rules to see. */
  plain?: Argument[];
}
