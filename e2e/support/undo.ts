import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { Engine } from '../../main/workspace/undo/engine.ts';
import { LIMITS, type Limits } from '../../main/workspace/undo/limits.ts';
import type { UndoTarget } from '../../preload/contract/changes.ts';
import { createScratch, type Files } from './scratch.ts';
import { treeOf } from './trees.ts';

/** The undo engine on a scratch folder, without its worker. */
export function startEngine(files: Files = {}, limits: Partial<Limits> = {}) {
  const scratch = createScratch();
  const { root, userData } = scratch;
  const file = join(userData, 'undo', 'store.db');
  const open = () => new Engine({ userData, file }, { ...LIMITS, longCallMs: 30_000, ...limits });
  const at = (name: string) => join(root, name);
  let engine = open();
  let seq = 0;
  scratch.write(files);
  onTestFinished(() => {
    engine.close();
    scratch.remove();
  });

  /** Without `writes`, it stands for a command that may change anything. Returns what ends it. */
  const startCall = async (chat = 'a', writes?: string[], mentions: string[] = []) => {
    const reach = { anything: !writes, writes: writes?.map(at) ?? [], mentions: mentions.map(at) };
    await engine.before({ chat, root, seq, title: `Turn ${seq}` }, 'call', reach);
    return (took = 0) => engine.after(chat, 'call', { ended: Date.now() + took, lingers: false });
  };
  const call = async (work: () => void, writes?: string[], mentions?: string[]) => {
    const end = await startCall('a', writes, mentions);
    work();
    await end();
  };
  const turn = async (work: () => unknown) => {
    seq++;
    engine.checkpoint({ chat: 'a', root });
    await work();
    await engine.finish('a');
    return seq;
  };
  const last = async (chat = 'a') => (await engine.list(chat)).turns[0];
  return {
    ...scratch,
    scratch,
    file,
    at,
    get engine() {
      return engine;
    },
    tree: () => treeOf(root),
    startCall,
    call,
    turn,
    /** A turn of one command. */
    command: (work: () => void) => turn(() => call(work)),
    last,
    marks: async (chat = 'a') => Object.fromEntries((await last(chat)).files.map(({ path, mark }) => [path, mark])),
    /** Answers the question, if `includeMarked` is given. */
    undo: async (target: UndoTarget = { since: 0 }, includeMarked?: boolean) => {
      const outcome = await engine.undo('a', target);
      if (includeMarked === undefined || !('fingerprint' in outcome)) return outcome;
      return engine.undo('a', target, { fingerprint: outcome.fingerprint, includeMarked });
    },
    restart: () => {
      engine.close();
      engine = open();
    },
  };
}
