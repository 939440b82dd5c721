import { isAbsolute, sep } from 'node:path';
import type { Part } from './analysis.ts';
import type { Argument, Usage } from './usage.ts';

const STREAM = /^\/dev\/(null|stdin|stdout|stderr)$/;

export function blankPart(text: string, more: Partial<Part> = {}): Part {
  return { text, words: [], spellings: [], assignments: [], inner: [], files: [], sweeps: [], folders: [], ...more };
}

/** Words as a line of text, with a mark for each that is unknown. */
export function textOfWords(words: readonly Argument[]): string {
  return words.map((word) => word ?? '…').join(' ');
}

/** The name by which the tables know a program, however its path is written. */
export function programName(written: string): string {
  return (written.split(/[\\/]/).at(-1) ?? '').toLowerCase().replace(/\.(exe|cmd|bat|com)$/, '');
}

/** Joined by hand, since `resolve` would fold a `..` that follows a link. */
export function locate(path: Argument, cwd: string | undefined): string | undefined {
  if (path === undefined || isAbsolute(path)) return path;
  return cwd && cwd + sep + path;
}

/** Reading the input or writing the output stream opens no file. */
export function isStream(access: Part['files'][number]['access'], path: Argument): boolean {
  const name = STREAM.exec(path ?? '')?.[1];
  return name === 'null' || (name !== undefined && (name === 'stdin') === (access !== 'write'));
}

/** Adds to a part what its program does when it starts in one of `folders`. */
export function addUsage(part: Part, usage: Usage, folders: Part['folders']): void {
  const [written = '', ...args] = part.words;
  const name = programName(written);
  part.spellings.push([name, ...args], ...(usage.plain ? [[name, ...usage.plain]] : []));
  // A path may lead to any program, whatever its name.
  if (name === (process.platform === 'win32' ? written.replace(/\.exe$/, '') : written)) part.rule = usage.rule;
  part.doubt ??= usage.doubt;
  part.usesGit ??= usage.usesGit;
  part.folders = usage.folder ? folders.map((cwd) => locate(usage.folder?.path, cwd)) : folders;
  for (const cwd of part.folders) {
    for (const { access, path } of usage.paths ?? [])
      if (!isStream(access, path)) part.files.push({ access, path: locate(path, cwd) });
    for (const sweep of usage.sweeps ?? []) {
      if (cwd === undefined) part.files.push({ access: 'read', path: undefined });
      else part.sweeps.push({ ...sweep, cwd });
    }
  }
}

export function allParts<Node extends { inner: Node[] }>(parts: readonly Node[]): Node[] {
  return parts.flatMap((part) => [part, ...allParts(part.inner)]);
}
