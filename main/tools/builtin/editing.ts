import { existsSync } from 'node:fs';
import { atomicWriter } from '../../settings/atomic-write.ts';
import { countChanges, diffTexts } from '../../workspace/diff.ts';
import { realPath } from '../../workspace/paths.ts';
import { hashOf, readEditable } from '../../workspace/text-file.ts';
import type { PreparedCall, ToolContext } from '../tool.ts';
import type { Target } from './files.ts';

/** Gives a file's new text. `current` is undefined if there is no such file. */
type Change = (current: { text: string; wasRead: boolean } | undefined) => string;

/** What all calls that change one file have in common. */
export function editing(action: 'create' | 'edit', target: Target, context: ToolContext, change: Change): PreparedCall {
  const plan = (): { path: string; before: string | undefined; after: string; bytes: Buffer } => {
    const path = realPath(target.path);
    const file = existsSync(path) ? readEditable(path) : undefined;
    const seen = context.seen(path);
    if (file && seen && seen !== file.hash) {
      throw new Error(`${target.shown} has changed since you read it, so it was left as it is. Read it again first.`);
    }
    const after = change(file && { text: file.text, wasRead: seen !== undefined });
    return { path, before: file?.text, after, bytes: file ? file.encode(after) : Buffer.from(after) };
  };

  return {
    effects: [{ kind: 'write', path: target.path }],
    label: { action, subject: target.shown, file: { path: target.path } },
    question: action === 'create' ? 'Write this file?' : 'Edit this file?',
    preview: async () => {
      const { before = '', after } = plan();
      return { kind: 'file', path: target.shown, diff: await diffTexts(before, after) };
    },
    run: async () => {
      const write = await atomicWriter();
      const { path, before, after, bytes } = plan();
      write(path, bytes);
      const diff = await diffTexts(before ?? '', after);
      const summary = countChanges(diff);
      const text = `${before === undefined ? 'Created' : 'Edited'} ${target.shown} (+${summary.added} -${summary.removed}).`;
      return { text, summary, diff, seen: { path, hash: hashOf(bytes) } };
    },
  };
}
