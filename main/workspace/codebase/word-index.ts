import { DatabaseSync } from 'node:sqlite';
import type { Occurrences } from './rank.ts';
import type { SourceFile } from './source-files.ts';
import { countTerms, levelOf } from './words.ts';

/** Goes up with every change to the tables, or to the terms that a text gives. */
const VERSION = 1;

// The terms arrive ready-made and separated by spaces, which is all that the ascii tokeniser then cuts at.
const SCHEMA = `
  CREATE TABLE files (id INTEGER PRIMARY KEY AUTOINCREMENT, path TEXT NOT NULL UNIQUE, version TEXT);
  CREATE VIRTUAL TABLE words USING fts5(terms, content='', contentless_delete=1, tokenize='ascii');
  CREATE VIRTUAL TABLE instances USING fts5vocab(words, instance);
  PRAGMA user_version = ${VERSION};`;

interface Entry {
  id: number;
  path: string;
  version: string | null;
}

/** Which files have which terms. It holds no text, so a snippet can only come from the file as it is now. */
export class WordIndex {
  readonly #database: DatabaseSync;
  readonly #entries = new Map<string, Entry>();

  /** Throws if the file is damaged or of another version. */
  constructor(file: string) {
    const database = (this.#database = new DatabaseSync(file));
    try {
      database.exec('PRAGMA auto_vacuum = FULL; PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL');
      const version = database.prepare('PRAGMA user_version').get()?.user_version;
      if (version === 0) database.exec(SCHEMA);
      else if (version !== VERSION) throw new Error('The index is of another version.');
      for (const entry of database.prepare('SELECT * FROM files').all() as unknown as Entry[])
        this.#entries.set(entry.path, entry);
    } catch (error) {
      database.close();
      throw error;
    }
  }

  /** Forgets the files that are not listed, and returns those that are new or changed. */
  compare(files: readonly SourceFile[]): SourceFile[] {
    const listed = new Set(files.map(({ path }) => path));
    this.#transaction(() => {
      for (const path of this.#entries.keys()) if (!listed.has(path)) this.#forget(path);
    });
    return files.filter(({ path, version }) => !version || this.#entries.get(path)?.version !== version);
  }

  add(files: readonly SourceFile[], read: (path: string) => string): void {
    const addFile = this.#database.prepare('INSERT INTO files (path, version) VALUES (?, ?)');
    const addWords = this.#database.prepare('INSERT INTO words (rowid, terms) VALUES (?, ?)');
    this.#transaction(() => {
      for (const { path } of files) this.#forget(path);
      for (const { path, version = null } of files) {
        let terms = '';
        for (const [term, count] of countTerms(read(path))) terms += `${term} `.repeat(levelOf(count));
        const id = Number(addFile.run(path, version).lastInsertRowid);
        addWords.run(id, terms);
        this.#entries.set(path, { id, path, version });
      }
    });
  }

  find(terms: readonly string[]): Occurrences {
    const paths = new Map(this.#entries.values().map(({ id, path }) => [id, path]));
    // One value for all the rows, since making an object of each takes most of the time.
    const select = this.#database.prepare('SELECT json_group_array(doc) AS ids FROM instances WHERE term = ?');
    return new Map(
      terms.map((term) => {
        const levels = new Map<string, number>();
        for (const id of JSON.parse(String(select.get(term)?.ids)) as number[]) {
          const path = paths.get(id);
          if (path) levels.set(path, (levels.get(path) ?? 0) + 1);
        }
        return [term, levels];
      }),
    );
  }

  close(): void {
    this.#database.close();
  }

  #forget(path: string): void {
    const entry = this.#entries.get(path);
    if (!entry) return;
    this.#database.exec(`DELETE FROM words WHERE rowid = ${entry.id}; DELETE FROM files WHERE id = ${entry.id}`);
    this.#entries.delete(path);
  }

  /** After a failure the index is thrown away, so nothing needs rolling back. */
  #transaction(change: () => void): void {
    this.#database.exec('BEGIN');
    change();
    this.#database.exec('COMMIT');
  }
}
