import { randomBytes } from 'node:crypto';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { startHub } from '../../../e2e/support/providers/hub.ts';
import { createScratch } from '../../../e2e/support/scratch.ts';
import { proposalFor } from './catalog.ts';
import { checkSpace } from './download.ts';
import { checkGguf, Library } from './library.ts';

const files = {
  'M-Q4_K_M.gguf': randomBytes(400_000),
  'M-UD-Q4_K_M.gguf': randomBytes(11),
  'mmproj-F16.gguf': randomBytes(12),
  'M-F16.gguf': randomBytes(13),
  'big one/M-Q8_0-00002-of-00002.gguf': randomBytes(20),
  'big one/M-Q8_0-00001-of-00002.gguf': randomBytes(30),
  'a\\..\\M-Q2_K.gguf': randomBytes(14),
};
const NAME = 'hf:owner/M-GGUF';
const ID = 'M-Q4_K_M';

async function setUp() {
  const hub = await startHub(files);
  const scratch = createScratch();
  onTestFinished(() => {
    hub.close();
    scratch.remove();
  });
  const folder = join(scratch.userData, 'models');
  const open = () => new Library({ folder, fetch, variable: async () => hub.url });
  const library = open();
  const isIntact = () => readFileSync(library.fileOf(ID)).equals(files['M-Q4_K_M.gguf']);
  /** Starts a download that stays half done. */
  const half = async () => {
    hub.faults.push('hang');
    const result = library.fetch(NAME);
    await vi.waitFor(() => expect(library.stored()[0]?.bytes).toBe(200_000), { timeout: 10_000, interval: 5 });
    return { result };
  };
  return { hub, folder, open, library, isIntact, half };
}

test('every way to name a model finds its file and size', async () => {
  const { library } = await setUp();
  for (const [name, id, bytes] of [
    [NAME, ID, 400_000],
    [' owner/M-GGUF:f16 ', 'M-F16', 13],
    ['hf://owner/M-GGUF/M-UD-Q4_K_M.gguf', 'M-UD-Q4_K_M', 11],
    ['https://huggingface.co/owner/M-GGUF/blob/main/M-F16.gguf?download=true', 'M-F16', 13],
    ['https://huggingface.co/owner/M-GGUF/tree/main', ID, 400_000],
    ['hf.co/owner/M-GGUF:Q8_0', 'M-Q8_0', 50],
  ] as const) {
    expect(await library.lookUp(name)).toMatchObject({ id, bytes });
  }
  for (const [name, problem] of [
    ['qwen', 'A name looks like'],
    ['hf:../x', 'A name looks like'],
    ['hf:no/such', 'does not offer no/such'],
    [`${NAME}:Q3`, 'It has M-F16.gguf'],
    [`${NAME}:Q2_K`, 'unusual name'],
  ] as const) {
    await expect(library.lookUp(name)).rejects.toThrow(problem);
  }
});

test('a paused download resumes where it was, also after a restart', async () => {
  const { hub, library, open, half, isIntact, folder } = await setUp();
  const { result } = await half();
  expect(library.download).toMatchObject({ id: ID, received: 200_000, total: 400_000 });
  await expect(library.fetch(NAME)).rejects.toThrow('Another model');
  await library.pause();
  expect(await result).toBeUndefined();
  expect(library.stored()).toEqual([{ id: ID, bytes: 200_000, isWhole: false }]);
  expect(await open().fetch(NAME)).toBe(ID);
  expect(await open().fetch(NAME)).toBe(ID);
  expect(hub.ranges).toEqual([undefined, 'bytes=200000-']);
  expect(isIntact()).toBe(true);
  expect(readdirSync(folder)).toEqual([`${ID}.gguf`]);
});

test('a cancelled or damaged download leaves nothing', async () => {
  const { hub, library, half, folder } = await setUp();
  const { result } = await half();
  await library.remove(ID);
  expect([await result, readdirSync(folder)]).toEqual([undefined, []]);
  hub.faults.push('damage');
  await expect(library.fetch(NAME)).rejects.toThrow('damaged');
  expect(readdirSync(folder)).toEqual([]);
});

test('a dropped connection is named, and a mirror without ranges starts over', async () => {
  const { hub, library, half, isIntact } = await setUp();
  await half();
  await library.pause();
  hub.faults.push('drop', 'no-ranges');
  await expect(library.fetch(NAME)).rejects.toThrow('you can resume it');
  await library.fetch(NAME);
  expect(isIntact()).toBe(true);
});

test('a model in parts is one model, and another of its name is not overwritten', async () => {
  const { library, folder } = await setUp();
  expect(await library.fetch(`${NAME}:Q8_0`)).toBe('M-Q8_0');
  expect(library.stored()).toEqual([{ id: 'M-Q8_0', bytes: 50, isWhole: true }]);
  expect(library.fileOf('M-Q8_0')).toBe(join(folder, 'M-Q8_0-00001-of-00002.gguf'));
  await library.remove('M-Q8_0');
  writeFileSync(join(folder, 'M-F16.gguf'), 'another model');
  await expect(library.fetch(`${NAME}:F16`)).rejects.toThrow('already here');
  await expect(checkGguf(library.fileOf('M-F16'))).rejects.toThrow('not a GGUF file');
  await library.remove(join(folder, 'M-F16.gguf'));
  expect(readdirSync(folder)).toEqual(['M-F16.gguf']);
  await expect(checkSpace([{ url: '', name: 'a', bytes: 1e18, sha256: '' }], folder)).rejects.toThrow('free');
});

test('the proposal grows with the memory', () => {
  const sizes = [4, 7.6, 15.3, 31, 64].map((memory) => /\d+B/.exec(proposalFor(memory) ?? '')?.[0]);
  expect(sizes).toEqual(['4B', '4B', '9B', '35B', '35B']);
});
