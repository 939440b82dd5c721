import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { expect, onTestFinished, test } from 'vitest';
import { startBackend } from '../../../e2e/support/backend.ts';
import { damage } from '../../../e2e/support/faults/run.ts';
import { dice } from '../../../e2e/support/faults/world.ts';
import { createScratch } from '../../../e2e/support/scratch.ts';
import { ChatDatabase } from '../database.ts';
import { openDatabase } from './open.ts';

const PAGE = 4096;
const MESSAGES = 200;
const options = {
  workspace: null,
  updated: 0,
  state: 'idle',
  agent: 'agent',
  model: '',
  level: 'ask',
  tools: null,
} as const;

function setUp() {
  const scratch = createScratch();
  onTestFinished(scratch.remove);
  const file = join(scratch.userData, 'chats.db');
  const database = new ChatDatabase(file);
  database.transaction(() => {
    for (const id of ['a', 'b']) database.save({ ...options, id, title: id });
    for (let index = 0; index < MESSAGES; index++)
      database.append(index % 2 ? 'a' : 'b', { event: { type: 'message', text: `#${index}# ${'word '.repeat(100)}` } });
  });
  database.close();
  const copies = () => readdirSync(scratch.userData).filter((name) => /damaged-\d+$/.test(name));
  return { file, bytes: readFileSync(file), copies: () => copies().map((name) => join(scratch.userData, name)) };
}

/** Opens the file and reads all of it, and starts again if it is told to. */
function readAll(file: string, restarts = 1): { messages: number; warning?: string } {
  const { database, warning } = openDatabase(file);
  try {
    return { warning, messages: database.list(null).flatMap(({ id }) => database.events(id)).length };
  } catch (error) {
    if (restarts === 0 || !String(error).includes('Restart Belay')) throw error;
  } finally {
    database.close();
  }
  return readAll(file, restarts - 1);
}

const pageOf = (bytes: Buffer, text: string) => Math.floor(bytes.indexOf(text) / PAGE) * PAGE;
const wipe = (bytes: Buffer, start: number) => bytes.fill(0xff, start, start + PAGE);

test.each<[string, (bytes: Buffer) => Buffer, number]>([
  ['its first page', (bytes) => wipe(bytes, 0), MESSAGES],
  ['the list of chats', (bytes) => wipe(bytes, PAGE), MESSAGES],
  ['a page of messages', (bytes) => wipe(bytes, pageOf(bytes, '#100#')), MESSAGES - 7],
  ['a byte of a message', (bytes) => bytes.fill('"', bytes.indexOf('#100#'), bytes.indexOf('#100#') + 1), MESSAGES - 1],
  ['its second half', (bytes) => bytes.subarray(0, pageOf(bytes, '#100#')), 94],
  ['everything', () => Buffer.from('This is no database, whatever its name says.'), 0],
])('a file that has lost %s is kept, and the rest is saved', (_what, harm, least) => {
  const { file, bytes, copies } = setUp();
  const harmed = harm(bytes);
  writeFileSync(file, harmed);
  const { messages, warning } = readAll(file);
  expect(messages).toBeGreaterThanOrEqual(least);
  expect(warning).toContain(`with ${messages} messages`);
  expect(warning).toContain(copies()[0]);
  expect(readFileSync(copies()[0]).equals(harmed)).toBe(true);
  expect(readAll(file, 0)).toEqual({ messages });
});

test('after random damage, the chats can be read by the second start', { timeout: 600_000 }, () => {
  const { file, bytes } = setUp();
  for (let seed = 0; seed < Number(process.env.DAMAGES ?? 15); seed++) {
    writeFileSync(file, bytes);
    damage(file, dice(Number(process.env.SEED ?? 1) + seed));
    expect(() => readAll(file), `damage ${seed}`).not.toThrow();
  }
});

test('the file of a newer Belay is not taken for a damaged one', () => {
  const { file, copies } = setUp();
  const database = new DatabaseSync(file);
  database.exec('PRAGMA user_version = 99');
  database.close();
  expect(() => openDatabase(file)).toThrow(/newer Belay/);
  expect([copies(), existsSync(`${file}.needs-repair`)]).toEqual([[], false]);
});

test('a chat that has lost a result and a reply goes on', async () => {
  const world = await startBackend({ files: { 'a.txt': 'alpha', 'b.txt': 'beta' } });
  const chat = world.newChat();
  for (const filePath of ['a.txt', 'b.txt']) await world.call(chat, 'read_file', { filePath });
  const file = join(world.scratch.userData, 'chats.db');
  const database = new DatabaseSync(file);
  database.exec(`DELETE FROM events WHERE detail LIKE '%alpha%' OR (type = 'reply' AND event LIKE '%b.txt%')`);
  database.close();
  writeFileSync(`${file}.needs-repair`, '');
  await world.restart();
  expect(await world.call(world.backend.chats.get(chat.summary.id), 'read_file', { filePath: 'a.txt' })).toBe('alpha');
  expect(JSON.stringify(world.model.requests.at(-1)?.messages)).toContain('read_file was lost');
  expect(world.model.rejections).toEqual([]);
});
