import { hash } from 'node:crypto';
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { DatabaseSync, type SQLInputValue, type StatementSync } from 'node:sqlite';
import type { Mark } from '../../../preload/contract/changes.ts';
import type { Limits } from './limits.ts';
import { hashOf, type Keeper, type State } from './state.ts';

const VERSION = 1;

const SCHEMA = `
  CREATE TABLE contents (hash TEXT NOT NULL UNIQUE, bytes BLOB NOT NULL) STRICT;
  CREATE TABLE entries (
    root TEXT, path TEXT, state TEXT NOT NULL, stamp TEXT NOT NULL, PRIMARY KEY (root, path)
  ) STRICT, WITHOUT ROWID;
  CREATE TABLE uses (chat TEXT PRIMARY KEY, root TEXT NOT NULL, time INTEGER NOT NULL) STRICT;
  CREATE TABLE records (
    id INTEGER PRIMARY KEY AUTOINCREMENT, chat TEXT NOT NULL, root TEXT, kind TEXT NOT NULL, seq INTEGER NOT NULL,
    title TEXT NOT NULL, time INTEGER NOT NULL, open INTEGER NOT NULL, scans INTEGER NOT NULL DEFAULT 0, note TEXT
  ) STRICT;
  CREATE INDEX records_by_chat ON records (chat);
  CREATE TABLE changes (
    id INTEGER PRIMARY KEY AUTOINCREMENT, record INTEGER NOT NULL REFERENCES records ON DELETE CASCADE,
    path TEXT NOT NULL, old TEXT NOT NULL, new TEXT NOT NULL, mark TEXT, own INTEGER NOT NULL DEFAULT 0,
    undoneBy INTEGER, added INTEGER, removed INTEGER, UNIQUE (record, path)
  ) STRICT;
  PRAGMA user_version = ${VERSION}`;

const nameOf = (content: Uint8Array): string => hash('sha256', content, 'base64url');

/** What one turn, or one undo, did. */
export interface RecordRow {
  id: number;
  chat: string;
  root: string | null;
  kind: 'turn' | 'undo';
  seq: number;
  title: string;
  /** It ran something that may change any file. */
  scans: number;
  note: string | null;
}

export interface Delta {
  path: string;
  old: State;
  new: State;
}

export interface ChangeRow extends Delta {
  id: number;
  record: number;
  mark: Mark | null;
  /** A call of the chat was running during some of the change. */
  own: number;
  added: number | null;
  removed: number | null;
}

/** The database of copies and changes. */
export class UndoStore implements Keeper {
  readonly limits: Limits;
  readonly maxBytes: number;
  readonly #database: DatabaseSync;
  readonly #statements = new Map<string, StatementSync>();

  constructor(file: string, limits: Limits) {
    this.limits = limits;
    this.maxBytes = limits.fileBytes;
    mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
    writeFileSync(file, '', { flag: 'a', mode: 0o600 });
    this.#database = new DatabaseSync(file);
    const version = this.number('PRAGMA user_version');
    if (version > VERSION) {
      this.close();
      throw new Error(`${file} was written by a newer Belay`);
    }
    this.exec(`PRAGMA auto_vacuum = INCREMENTAL; PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;
      PRAGMA secure_delete = ON; PRAGMA journal_size_limit = 4000000`);
    if (version === 0) this.transaction(() => this.exec(SCHEMA));
  }

  readonly keep = (content: Buffer): string => {
    const name = nameOf(content);
    this.run('INSERT OR IGNORE INTO contents VALUES (?, ?)', name, content);
    return name;
  };

  content(state: State): Buffer {
    const [row] = this.rows<{ bytes: Uint8Array }>('SELECT bytes FROM contents WHERE hash = ?', hashOf(state));
    if (!row) throw new Error('Its copy is no longer stored');
    // SQLite does not notice damage inside a value.
    if (nameOf(row.bytes) !== hashOf(state)) throw new Error('Its copy is damaged');
    return Buffer.from(row.bytes.buffer, row.bytes.byteOffset, row.bytes.length);
  }

  addRecord({ chat, root, kind, seq, title }: Omit<RecordRow, 'id' | 'scans' | 'note'>): number {
    const insert = 'INSERT INTO records (chat, root, kind, seq, title, time, open) VALUES (?, ?, ?, ?, ?, ?, ?)';
    return this.run(insert, chat, root, kind, seq, title, Date.now(), Number(kind === 'turn'));
  }

  /** Those of a record that are still in effect. */
  changes(record: number): ChangeRow[] {
    return this.rows(
      'SELECT * FROM changes WHERE record = ? AND undoneBy IS NULL AND old != new ORDER BY path',
      record,
    );
  }

  change(chat: string, id: number): ChangeRow {
    const select =
      'SELECT changes.* FROM changes JOIN records ON records.id = record WHERE chat = ? AND changes.id = ?';
    const [row] = this.rows<ChangeRow>(select, chat, id);
    if (!row) throw new Error('That change is no longer stored.');
    return row;
  }

  /** The oldest first. */
  records(chat: string, kind: RecordRow['kind']): RecordRow[] {
    return this.rows('SELECT * FROM records WHERE chat = ? AND kind = ? ORDER BY id', chat, kind);
  }

  transaction<Value>(work: () => Value): Value {
    this.exec('BEGIN');
    try {
      const value = work();
      this.exec('COMMIT');
      return value;
    } catch (error) {
      if (this.#database.isTransaction) this.exec('ROLLBACK');
      throw error;
    }
  }

  exec(sql: string): void {
    this.#database.exec(sql);
  }

  /** Returns the id of an inserted row. */
  run(sql: string, ...values: SQLInputValue[]): number {
    return Number(this.#statement(sql).run(...values).lastInsertRowid);
  }

  rows<Row>(sql: string, ...values: SQLInputValue[]): Row[] {
    return this.#statement(sql).all(...values) as Row[];
  }

  number(sql: string): number {
    return Number(Object.values(this.#statement(sql).get() ?? {})[0]);
  }

  close(): void {
    this.#database.close();
  }

  #statement(sql: string): StatementSync {
    const statement = this.#statements.get(sql) ?? this.#database.prepare(sql);
    this.#statements.set(sql, statement);
    return statement;
  }
}
