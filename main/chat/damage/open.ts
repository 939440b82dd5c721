import { existsSync, rmSync, writeFileSync } from 'node:fs';
import { DatabaseSync } from 'node:sqlite';
import { counted } from '../../../preload/contract/text.ts';
import { ChatDatabase } from '../database.ts';
import { isDamage, salvage } from './salvage.ts';

/**
 * Reading all of a large file would slow every start. So only the list of chats is checked, unless a turn was cut off:
 * its chat is about to be read and written.
 */
function isSound(file: string): boolean {
  let opened: DatabaseSync | undefined;
  try {
    const database = (opened = new DatabaseSync(file));
    const finds = (sql: string): boolean => database.prepare(sql).get() !== undefined;
    const passes = (check: string): boolean => database.prepare(`PRAGMA ${check}`).get()?.quick_check === 'ok';
    if (!passes('quick_check(chats)') || finds('SELECT 1 FROM chats WHERE NOT json_valid(tools)')) return false;
    const running = "SELECT id FROM chats WHERE state = 'running'";
    if (!finds(running)) return true;
    return (
      passes('quick_check') &&
      !finds(`SELECT 1 FROM events WHERE chat IN (${running}) AND 0 IN (json_valid(event), json_valid(detail))`) &&
      !finds('SELECT 1 FROM queued WHERE NOT json_valid(message)')
    );
  } catch (error) {
    if (isDamage(error)) return false;
    throw error;
  } finally {
    opened?.close();
  }
}

/** Undefined if the file is damaged. */
function openSound(file: string): ChatDatabase | undefined {
  let database: ChatDatabase;
  try {
    database = new ChatDatabase(file);
  } catch (error) {
    if (isDamage(error)) return undefined;
    throw error;
  }
  if (isSound(file)) return database;
  database.close();
  return undefined;
}

/** Damage that a later call meets leaves `mark`, so that the next start repairs the file. */
function watched(database: ChatDatabase, mark: string): ChatDatabase {
  for (const [name, { value }] of Object.entries(Object.getOwnPropertyDescriptors(ChatDatabase.prototype))) {
    if (name === 'constructor' || typeof value !== 'function') continue;
    Reflect.set(database, name, (...values: unknown[]): unknown => {
      try {
        return Reflect.apply(value, database, values);
      } catch (error) {
        // What a transaction's own work fails to parse is not from the file.
        if (!isDamage(error) && !(error instanceof SyntaxError && name !== 'transaction')) throw error;
        writeFileSync(mark, '');
        throw new Error('The stored chats are damaged. Restart Belay, and it will save what can be read.', {
          cause: error,
        });
      }
    });
  }
  return database;
}

/** Opens the chats. A damaged file is kept, and replaced by what can be read of it. */
export function openDatabase(file: string): { database: ChatDatabase; warning?: string } {
  const mark = `${file}.needs-repair`;
  const sound = existsSync(mark) && existsSync(file) ? undefined : openSound(file);
  if (sound) return { database: watched(sound, mark) };
  const { copy, chats, messages } = salvage(file);
  rmSync(mark, { force: true });
  return {
    database: watched(new ChatDatabase(file), mark),
    warning:
      `The stored chats were damaged. Belay saved ${counted(chats, 'chat')} with ${counted(messages, 'message')}, ` +
      `and parts may be missing. The damaged file is kept as ${copy}.`,
  };
}
