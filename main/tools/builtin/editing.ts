import { existsSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import type { LineSpan } from '../../../preload/contract/chat.ts';
import { messageOf } from '../../../preload/contract/errors.ts';
import { atomicWriter } from '../../settings/atomic-write.ts';
import { countChanges, diffTexts } from '../../workspace/diff.ts';
import { contains, displayPath, realPath } from '../../workspace/paths.ts';
import { hashOf, partOf, readEditable } from '../../workspace/text-file.ts';
import type { PreparedCall, ToolContext, ToolResult } from '../tool.ts';
import type { Target } from './files.ts';
import { withNewProblems } from './new-problems.ts';

/** Gives a file's new text. `current` is undefined if there is no such file, and `known` if the model has seen all of it. */
type Change = (current: { text: string; known: boolean } | undefined) => string;

const EVERY_LINE: LineSpan = [1, Number.MAX_SAFE_INTEGER];

/** Throws unless the folders that a new file needs can be made. */
export function checkFolders(path: string, root: string | null): void {
  if (root && contains(root, path) && !existsSync(root))
    throw new Error(`The workspace folder ${root} no longer exists, so nothing was written.`);
  let above = dirname(path);
  while (!existsSync(above) && above !== dirname(above)) above = dirname(above);
  if (!statSync(above).isDirectory())
    throw new Error(`${displayPath(above, root)} is a file, so nothing can be written under it.`);
}

interface Plan {
  path: string;
  before: string | undefined;
  after: string;
  bytes: Buffer;
  known: boolean;
}

/** The steps before and after the write are open to a call that changes several files. */
export interface Edit extends PreparedCall {
  plan: () => Plan;
  report: (plan: Plan) => Promise<ToolResult>;
}

/** What all calls that change one file have in common. */
export function editing(action: 'create' | 'edit', target: Target, context: ToolContext, change: Change): Edit {
  const plan = (): Plan => {
    const path = realPath(target.path);
    const file = existsSync(path) ? readEditable(path) : undefined;
    if (!file) checkFolders(path, context.root);
    const seen = context.seen(path);
    if (file && seen && seen !== file.hash && seen !== partOf(file.hash)) {
      throw new Error(`${target.shown} has changed since you read it, so it was left as it is. Read it again first.`);
    }
    const known = !file?.text || seen === file.hash;
    const after = change(file && { text: file.text, known });
    return { path, before: file?.text, after, bytes: file ? file.encode(after) : Buffer.from(after), known };
  };

  const report = async ({ path, before, after, bytes, known }: Plan): Promise<ToolResult> => {
    const diff = await diffTexts(before ?? '', after);
    const summary = countChanges(diff);
    const text = `${before === undefined ? 'Created' : 'Edited'} ${target.shown} (+${summary.added} -${summary.removed}).`;
    return { text, summary, diff, seen: [{ path, hash: hashOf(bytes), unseen: known ? [] : [EVERY_LINE] }] };
  };

  return {
    plan,
    report,
    effects: [{ kind: 'write', path: target.path }],
    label: { action, subject: target.shown, file: { path: target.path } },
    question: action === 'create' ? 'Write this file?' : 'Edit this file?',
    basis: () => {
      try {
        return readEditable(realPath(target.path)).hash;
      } catch (error) {
        // That the file is absent, or cannot be edited, is a state too.
        return messageOf(error);
      }
    },
    preview: async () => {
      const { before = '', after } = plan();
      return { kind: 'file', path: target.shown, diff: await diffTexts(before, after) };
    },
    run: ({ signal }) =>
      withNewProblems(context, [target.path], signal, async () => {
        const write = await atomicWriter();
        const planned = plan();
        write(planned.path, planned.bytes);
        return report(planned);
      }),
  };
}
