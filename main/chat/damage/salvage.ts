import {
  closeSync,
  copyFileSync,
  existsSync,
  mkdirSync,
  openSync,
  readFileSync,
  renameSync,
  rmSync,
  writeSync,
} from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync, type SQLOutputValue } from 'node:sqlite';
import { ChatDatabase } from '../database.ts';
import { pairCalls } from './pair-calls.ts';

type Row = Record<string, SQLOutputValue>;

const [SQLITE_ERROR, SQLITE_CORRUPT, SQLITE_TOOBIG, SQLITE_CONSTRAINT, SQLITE_NOTADB] = [1, 11, 18, 19, 26];
/** Places in SQLite's file header. A page count of zero makes it go by the size of the file. */
const [PAGE_SIZE_AT, PAGE_COUNT_AT] = [16, 28];
/** More rows than a page holds. Past so many failures in a row, the steps over the damage double. */
const SINGLE_STEPS = 1000;

/** Each table, with its columns that hold JSON. */
const TABLES = {
  chats: ['tools'],
  events: ['event', 'detail'],
  queued: ['message'],
  unsent: ['attachments'],
  settled_proposals: ['offer'],
};

const codeOf = (error: unknown): number =>
  error instanceof Error && 'errcode' in error ? Number(error.errcode) & 0xff : 0;

/** As opposed to a full disk, a lock or a missing permission, after which the file is as good as before. */
export function isDamage(error: unknown): boolean {
  const code = codeOf(error);
  if (code === SQLITE_ERROR) return /malformed JSON|unsupported file format/.test(String(error));
  return [SQLITE_CORRUPT, SQLITE_TOOBIG, SQLITE_NOTADB].includes(code);
}

function copyWithLog(from: string, to: string): void {
  for (const end of ['', '-wal']) if (existsSync(from + end)) copyFileSync(from + end, to + end);
}

function overwrite(file: string, bytes: Buffer, at: number): void {
  const descriptor = openSync(file, 'r+');
  writeSync(descriptor, bytes, 0, bytes.length, at);
  closeSync(descriptor);
}

/** The first page says where the tables start. If it is lost, that of an `empty` database says the same. */
function openDamaged(file: string, empty: Buffer): DatabaseSync {
  const open = (): DatabaseSync => {
    overwrite(file, Buffer.alloc(4), PAGE_COUNT_AT);
    return new DatabaseSync(file, { readOnly: true });
  };
  const database = open();
  try {
    for (const table of Object.keys(TABLES)) database.prepare(`SELECT * FROM ${table}`);
    return database;
  } catch {
    database.close();
    overwrite(file, empty.subarray(0, empty.readUInt16BE(PAGE_SIZE_AT)), 0);
    return open();
  }
}

function* readableRows(database: DatabaseSync, table: string): Generator<Row> {
  for (
    let [from, failures] = [0, 0];
    from < Number.MAX_SAFE_INTEGER;
    from += 2 ** Math.max(0, ++failures - SINGLE_STEPS)
  ) {
    try {
      const select = database.prepare(`SELECT rowid AS place, * FROM ${table} WHERE rowid >= ? ORDER BY rowid`);
      for (const { place, ...row } of select.iterate(from)) {
        if (Number(place) >= from) [from, failures] = [Number(place) + 1, 0];
        yield row;
      }
      return;
    } catch (error) {
      // A damaged number can be too large for JavaScript.
      if (!isDamage(error) && !(error instanceof RangeError)) throw error;
    }
  }
}

function copyRows(from: DatabaseSync, to: DatabaseSync): void {
  for (const [table, json] of Object.entries(TABLES)) {
    const columns = to.prepare(`SELECT * FROM ${table}`).columns();
    const insert = to.prepare(`INSERT INTO ${table} VALUES (${columns.map(({ name }) => `:${name}`).join()})`);
    for (const row of readableRows(from, table)) {
      try {
        insert.run(row);
      } catch (error) {
        if (codeOf(error) !== SQLITE_CONSTRAINT) throw error;
      }
    }
    to.exec(`DELETE FROM ${table} WHERE 0 IN (${json.map((column) => `json_valid(${column})`).join()})`);
  }
  // A log whose chat is lost gets one that belongs to no folder and can change nothing.
  to.exec(`
    INSERT INTO chats SELECT chat, NULL, 'Recovered chat', max(time), 'idle', 'ask', '', 'ask', 'null' FROM events
      WHERE chat NOT IN (SELECT id FROM chats) GROUP BY chat;
    DELETE FROM queued WHERE chat NOT IN (SELECT id FROM chats)`);
}

/** Replaces `file` by what can be read of it, and keeps a copy. Until the last step, the file itself is not touched. */
export function salvage(file: string): { copy: string; chats: number; messages: number } {
  const [copy, folder] = [`${file}.damaged-${Date.now()}`, `${file}.repair`];
  const [damaged, repaired] = [join(folder, 'damaged.db'), join(folder, 'repaired.db')];
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder);
  copyWithLog(file, damaged);
  new ChatDatabase(repaired).close();
  const from = openDamaged(damaged, readFileSync(repaired));
  const to = new DatabaseSync(repaired, { enableForeignKeyConstraints: false });
  to.exec('BEGIN');
  copyRows(from, to);
  pairCalls(to);
  to.exec('COMMIT');
  const count = (rows: string): number => Number(to.prepare(`SELECT count(*) AS count FROM ${rows}`).get()?.count);
  const saved = {
    chats: count("chats WHERE title != ''"),
    messages: count("events WHERE type IN ('message', 'reply')"),
  };
  from.close();
  to.close();
  copyWithLog(file, copy);
  for (const end of ['-wal', '-shm']) rmSync(file + end, { force: true });
  renameSync(repaired, file);
  rmSync(folder, { recursive: true });
  return { copy, ...saved };
}
