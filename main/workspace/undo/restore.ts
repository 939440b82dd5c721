import { hash } from 'node:crypto';
import * as fs from 'node:fs';
import { dirname, join } from 'node:path';
import { messageOf } from '../../../preload/contract/errors.ts';
import { codeOf, foldersAbove } from '../paths.ts';
import { isDirect, isFolder, kindOf, modeOf, readState, type State, targetOf } from './state.ts';
import type { Delta, UndoStore } from './store.ts';

export const NOT_EMPTY = 'It holds other files';

/** Takes each path from its old state to its new one, and returns why not for those that failed. */
export function restore(store: UndoStore, steps: readonly Delta[]): Map<string, string> {
  const failures = new Map<string, string>();
  const each = (some: readonly Delta[], work: (step: Delta) => void): void => {
    for (const step of some) {
      try {
        if (!failures.has(step.path)) work(step);
      } catch (error) {
        failures.set(step.path, codeOf(error) === 'ENOTEMPTY' ? NOT_EMPTY : messageOf(error));
      }
    }
  };
  const downwards = steps.toSorted((a, b) => a.path.length - b.path.length);
  const upwards = downwards.toReversed();
  const expect = (path: string, state: State): void => {
    if (readState(path, store) !== state) throw new Error('It changed during the undo');
  };

  each(upwards, (step) => {
    if (!mustRemove(step)) return;
    expect(step.path, step.old);
    inFolder(step.path, () => (isFolder(step.old) ? fs.rmdirSync : fs.unlinkSync)(step.path));
  });
  each(downwards, (step) => {
    const { path, old, new: state } = step;
    if (state === 'none' || (isFolder(old) && isFolder(state))) return;
    makeParents(path);
    if (old !== 'none' && !mustRemove(step)) expect(path, old);
    else if (fs.lstatSync(path, { throwIfNoEntry: false })) throw new Error('Something else has taken its name');
    inFolder(path, () => (isFolder(state) ? fs.mkdirSync(path, 0o700) : replace(path, state, store)));
  });
  each(upwards, ({ path, new: state }) => {
    if (!isFolder(state)) return;
    demandFolder(path);
    fs.chmodSync(path, modeOf(state));
  });
  return failures;
}

/** A file or link is replaced in one step, and anything else has to go first. */
function mustRemove({ old, new: state }: Delta): boolean {
  return old !== 'none' && (state === 'none' || isFolder(old) !== isFolder(state));
}

function demandFolder(path: string): void {
  if (!isDirect(path) || !fs.lstatSync(path).isDirectory()) throw new Error(`${path} is now a link or a file`);
}

function makeParents(path: string): void {
  const nearest = foldersAbove(path).find((folder) => {
    try {
      return fs.lstatSync(folder);
    } catch {
      return false;
    }
  });
  demandFolder(nearest ?? path);
  fs.mkdirSync(dirname(path), { recursive: true });
}

/** Lifts the write protection of a path's folder for a moment. */
function inFolder(path: string, work: () => void): void {
  const folder = dirname(path);
  const { mode } = fs.statSync(folder);
  if (mode & 0o200) return work();
  fs.chmodSync(folder, mode | 0o200);
  try {
    work();
  } finally {
    fs.chmodSync(folder, mode);
  }
}

/** write-file-atomic would follow a link at the path, and cannot make one. */
function replace(path: string, state: State, store: UndoStore): void {
  // Always the same name, so that the next try clears away what a killed one left.
  const temporary = join(dirname(path), `.belay-undo-${hash('sha256', path).slice(0, 12)}`);
  fs.rmSync(temporary, { force: true });
  try {
    if (kindOf(state) === 'link') {
      fs.symlinkSync(targetOf(state), temporary);
    } else {
      fs.writeFileSync(temporary, store.content(state), { flag: 'wx', mode: 0o600 });
      fs.chmodSync(temporary, modeOf(state));
    }
    // Windows does not replace a read-only file.
    if (process.platform === 'win32' && fs.lstatSync(path, { throwIfNoEntry: false })?.isFile())
      fs.chmodSync(path, 0o666);
    fs.renameSync(temporary, path);
  } finally {
    fs.rmSync(temporary, { force: true });
  }
}
