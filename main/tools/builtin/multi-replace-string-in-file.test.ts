import { readdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { startBackend } from '../../../e2e/support/backend.ts';

const disk = vi.hoisted(() => ({ writesLeft: Infinity }));
vi.mock(import('../../settings/atomic-write.ts'), async (original) => ({
  atomicWriter: async () => {
    const write = await (await original()).atomicWriter();
    return (path: string, content: string | Buffer) => {
      if (disk.writesLeft-- <= 0) throw new Error('The disk is full.');
      write(path, content);
    };
  },
}));

const TOOL = 'multi_replace_string_in_file';
const inputOf = (...steps: string[][]) => ({
  replacements: steps.map(([filePath, oldString, newString]) => ({ filePath, oldString, newString })),
});

test('all replacements are made in order or none is, also when a write fails midway', async () => {
  const app = await startBackend();
  const start: Record<string, string> = { a: 'p q r s\r\n', b: '\uFEFFp q r s\n', c: 'p q r s' };
  const step = fc.tuple(
    fc.constantFrom('a', 'b', 'c'),
    fc.constantFrom('p', 'q', 'r', 's', 'x'),
    fc.constantFrom('x', 'y', 'z'),
  );
  const outcomes = new Set<string>();
  const property = fc.asyncProperty(
    fc.array(step, { minLength: 2, maxLength: 4 }),
    fc.constantFrom(1, 2, Infinity),
    async (steps, writes) => {
      app.scratch.write(start);
      const wanted = { ...start };
      const fits = steps.every(([name, from, to]) => {
        const pieces = wanted[name].split(from);
        wanted[name] = pieces.join(to);
        return pieces.length === 2 && from !== to;
      });
      const outcome = fits ? (new Set(steps.map(([name]) => name)).size > writes ? 'full' : 'done') : 'miss';
      outcomes.add(outcome);
      disk.writesLeft = writes;
      const told = await app.call(app.newChat(), TOOL, inputOf(...steps));
      disk.writesLeft = Infinity;
      const found = Object.fromEntries(readdirSync(app.scratch.root).map((name) => [name, app.scratch.read(name)]));
      expect(found).toEqual(outcome === 'done' ? wanted : start);
      expect(told).toMatch(outcome === 'done' ? /^Edited/ : /^Error: No file was changed/);
    },
  );
  await fc.assert(property, { seed: 6, numRuns: 40 });
  expect(outcomes.size).toBe(3);
});

test('two names of one file share their replacements, and a miss is named by its number', async () => {
  const app = await startBackend({ files: { a: 'one two' } });
  symlinkSync('a', join(app.scratch.root, 'link'));
  const chat = app.newChat();
  await app.call(chat, TOOL, inputOf(['a', 'one', '1'], ['link', '1 two', '1 2']));
  expect(app.scratch.read('a')).toBe('1 2');
  expect(await app.call(chat, TOOL, inputOf(['a', '1', 'x'], ['a', '1', 'y']))).toContain('Replacement 2, in a');
});

test('every file that it wrote is guarded against later changes by others', async () => {
  const app = await startBackend({ files: { a: '1', b: '1' } });
  const chat = app.newChat();
  await app.call(chat, TOOL, inputOf(['a', '1', '2'], ['b', '1', '2']));
  app.scratch.write({ b: '2 and mine' });
  expect(await app.call(chat, TOOL, inputOf(['a', '2', '3'], ['b', '2', '3']))).toContain('b has changed since');
  expect(app.scratch.read('a')).toBe('2');
});

test('one protected file makes one card with every diff, which comes again if any file changes', async () => {
  const app = await startBackend({ files: { a: '1\n', 'AGENTS.md': '1\n' } });
  const chat = app.newChat();
  const card = await app.ask(chat, TOOL, inputOf(['AGENTS.md', '1', '2'], ['a', '1', '2']));
  const diff = [{ lines: ['-1', '+2'] }];
  expect(card.review.preview).toMatchObject({ files: ['AGENTS.md', 'a'].map((path) => ({ path, diff })) });
  app.scratch.write({ a: '1\nmore\n' });
  await app.allow(chat);
  expect(app.scratch.read('AGENTS.md')).toBe('1\n');
  expect(await app.allow(chat)).toBe('Edited AGENTS.md (+1 -1).\nEdited a (+1 -1).');
});

test('secrets are masked in the stored diffs', async () => {
  const secret = 'x9Kq2mZ7vB4nL8pR3tW6yH1c';
  const app = await startBackend({ files: { '.env': `KEY=${secret}`, a: `${secret}\n1\n` } });
  const chat = app.newChat();
  await app.call(chat, TOOL, inputOf(['a', '\n1', '\n2']));
  const stored = JSON.stringify(app.backend.database.events(chat.summary.id));
  expect([stored.includes('masked secret: KEY'), stored.includes(secret)]).toEqual([true, false]);
});
