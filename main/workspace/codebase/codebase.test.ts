import { readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { startBackend } from '../../../e2e/support/backend.ts';
import { createScratch } from '../../../e2e/support/scratch.ts';
import { Codebase } from './codebase.ts';

vi.mock('./limits.ts', async (original) => ({ ...(await original()), MAX_FILES: 700 }));

const filler = (count) =>
  Object.fromEntries(Array.from({ length: count }, (_, index) => [`lib/${index}.js`, 'step();']));

function setUp(files, script = 'worker-main.ts') {
  const scratch = createScratch();
  scratch.write(files);
  const codebase = new Codebase(join(import.meta.dirname, script), scratch.userData);
  onTestFinished(async () => {
    await codebase.close();
    scratch.remove();
  });
  const ask = (text, options = {}) =>
    codebase.ask(scratch.root, text, { conceal: () => false, signal: new AbortController().signal, ...options });
  return { codebase, ask };
}

test('ignored, secret and linked files reach neither an answer nor the index, and new files do', async () => {
  const { backend, call, newChat, scratch, pushes } = await startBackend({
    files: {
      ...filler(300),
      '.gitignore': 'skipped\n',
      'skipped/a.ts': 'refund zebra',
      '.env': 'refund=zebra',
      '../outside/a.ts': 'refund zebra',
      'a.ts': 'refund(walrus)',
    },
  });
  symlinkSync(join(scratch.home, 'outside'), join(scratch.root, 'folder'), 'junction');
  if (process.platform !== 'win32') symlinkSync(join(scratch.root, '.env'), join(scratch.root, 'link.ts'));
  const chat = newChat();
  const asked = vi.spyOn(backend.codebase, 'ask');
  expect(await call(chat, 'semantic_search', { query: 'refund' })).toBe('a.ts:1-1\nrefund(walrus)');
  expect(JSON.stringify(pushes)).toContain('Indexing 302 files');
  await call(chat, 'create_file', { filePath: 'b.ts', content: '\ncancel()\n' });
  expect(await call(chat, 'semantic_search', { query: 'cancel' })).toBe('b.ts:2-2\ncancel()');

  await (
    await asked.mock.results.at(-1).value
  ).indexed;
  await backend.codebase.close();
  const folder = join(scratch.userData, 'codebase');
  const stored = readdirSync(folder)
    .map((name) => readFileSync(join(folder, name), 'latin1'))
    .join('');
  expect(stored).toContain('walru');
  expect(stored).not.toContain('zebra');
});

test('a home folder, and a chat without a folder, are refused', async () => {
  const { backend, call, scratch } = await startBackend();
  const ask = (root) =>
    call(backend.chats.create(root, { agent: 'ask', model: '', level: 'ask', tools: null }), 'semantic_search', {
      query: 'refund',
    });
  expect(await ask(scratch.home)).toMatch(/home folder.*Use grep_search/);
  expect(await ask(null)).toContain('No folder is open');
});

test('a folder with too many files is refused', async () => {
  await expect(setUp(filler(701)).ask('step')).rejects.toThrow('over 700 files');
});

test('a stopped question ends without an answer, and the next one works, also after the worker has ended', async () => {
  const { ask, codebase } = setUp(filler(600));
  const stop = new AbortController();
  await expect(ask('step', { signal: stop.signal, onProgress: () => stop.abort('Stop') })).rejects.toBe('Stop');
  await expect(ask('?!')).rejects.toThrow('no words');
  await codebase.close();
  expect((await ask('step')).snippets).not.toEqual([]);
});

test('a worker that fails gives an error', async () => {
  await expect(setUp({}, 'missing.ts').ask('step')).rejects.toThrow('missing.ts');
});
