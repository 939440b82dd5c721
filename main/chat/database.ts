import { DatabaseSync, type SQLInputValue, type StatementSync } from 'node:sqlite';
import type { CallDetail, ChatEvent, ChatSummary, EventPage, QueuedMessage } from '../../preload/contract/chat.ts';
import type { Attachment } from '../../preload/contract/content.ts';
import type { Offer } from '../../preload/contract/permissions.ts';
import { unnested } from './activity/entry.ts';
import { DROP_SUPERSEDED_IMAGES } from './context/superseded.ts';

/** Entry N takes a database from format version N to N + 1. Released entries never change. */
const MIGRATIONS = [
  `CREATE TABLE chats (
     id TEXT PRIMARY KEY, workspace TEXT, title TEXT NOT NULL, updated INTEGER NOT NULL, state TEXT NOT NULL,
     agent TEXT NOT NULL, model TEXT NOT NULL, level TEXT NOT NULL, tools TEXT NOT NULL
   ) STRICT;
   CREATE INDEX chats_by_workspace ON chats (workspace, updated);
   CREATE TABLE events (
     seq INTEGER PRIMARY KEY AUTOINCREMENT, chat TEXT NOT NULL REFERENCES chats ON DELETE CASCADE,
     type TEXT NOT NULL, time INTEGER NOT NULL, answered INTEGER NOT NULL, event TEXT NOT NULL, detail TEXT
   ) STRICT;
   CREATE INDEX events_by_chat ON events (chat, seq, type);
   CREATE INDEX rewinds ON events (chat, seq) WHERE type = 'rewind';
   CREATE INDEX command_ends ON events (chat, seq) WHERE type = 'command-end';
   CREATE INDEX answers ON events (seq, chat) WHERE answered;
   CREATE TABLE settled_proposals (workspace TEXT NOT NULL, offer TEXT NOT NULL) STRICT;
   CREATE TABLE unsent (chat TEXT PRIMARY KEY, attachments TEXT NOT NULL) STRICT;
   CREATE TABLE queued (
     id INTEGER PRIMARY KEY AUTOINCREMENT, chat TEXT NOT NULL REFERENCES chats ON DELETE CASCADE, message TEXT NOT NULL
   ) STRICT;`,
];

/** Leaves out what the edit of a message has replaced. An undo counts from the message whose changes it concerns. */
export const CURRENT = `NOT EXISTS (
  SELECT 1 FROM events AS later INDEXED BY rewinds
  WHERE later.type = 'rewind' AND later.chat = events.chat AND later.seq > events.seq
    AND later.event ->> 'to' <= iif(events.type = 'undo', events.event ->> 'since', events.seq)
)`;
const TITLE_LENGTH = 200;

/** In messages and replies. */
const PAGE_SIZE = 100;

export interface StoredEvent {
  event: ChatEvent;
  detail?: CallDetail;
}

interface LastMessage {
  seq: number;
  title: string;
}

/** Chats and their append-only logs. Every write is committed when its method returns. */
export class ChatDatabase {
  readonly #database: DatabaseSync;
  readonly #statements = new Map<string, StatementSync>();
  readonly #afterCommit: (() => void)[] = [];
  /** Each changing call asks, and the search goes back through its whole turn. */
  readonly #lastMessages = new Map<string, LastMessage>();

  constructor(file: string) {
    this.#database = new DatabaseSync(file);
    const version = Number(this.#database.prepare('PRAGMA user_version').get()?.user_version);
    if (version > MIGRATIONS.length) {
      this.close();
      throw new Error(`${file} was written by a newer Belay. Update Belay to open it.`);
    }
    // In WAL mode, NORMAL survives a crash of the app without waiting for the disk at every step.
    this.#database.exec('PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA secure_delete = ON');
    for (const [index, migration] of [...MIGRATIONS.entries()].slice(version)) {
      this.transaction(() => this.#database.exec(`${migration}; PRAGMA user_version = ${index + 1}`));
    }
  }

  transaction<Value>(work: () => Value): Value {
    this.#database.exec('BEGIN');
    try {
      const value = work();
      this.#database.exec('COMMIT');
      for (const job of this.#afterCommit.splice(0)) job();
      return value;
    } catch (error) {
      this.#afterCommit.length = 0;
      if (this.#database.isTransaction) this.#database.exec('ROLLBACK');
      throw error;
    }
  }

  /** For showing a write, which inside a transaction may yet be taken back. */
  onceStored(job: () => void): void {
    if (this.#database.isTransaction) this.#afterCommit.push(job);
    else job();
  }

  /** The newest first. A chat that never got a message is left out. */
  list(workspace: string | null): ChatSummary[] {
    return this.#chats("workspace IS ? AND title != '' ORDER BY updated DESC", workspace);
  }

  find(id: string): ChatSummary | undefined {
    return this.#chats('id = ?', id)[0];
  }

  inState(state: ChatSummary['state']): ChatSummary[] {
    return this.#chats('state = ?', state);
  }

  save({ id, workspace, title, updated, state, agent, model, level, tools }: ChatSummary): void {
    this.#statement(
      `INSERT INTO chats VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9)
       ON CONFLICT DO UPDATE SET title = ?3, updated = ?4, state = ?5, agent = ?6, model = ?7, level = ?8, tools = ?9`,
    ).run(id, workspace, title, updated, state, agent, model, level, JSON.stringify(tools));
  }

  delete(id: string): void {
    this.keepUnsent(id, []);
    this.#lastMessages.delete(id);
    this.#statement('DELETE FROM chats WHERE id = ?').run(id);
  }

  /** What is attached to a chat's draft. A new chat has the empty id. */
  unsent(chat: string): Attachment[] {
    const [row] = this.#rows<{ attachments: string }>('SELECT attachments FROM unsent WHERE chat = ?', chat);
    return JSON.parse(row?.attachments ?? '[]') as Attachment[];
  }

  keepUnsent(chat: string, attachments: readonly Attachment[]): void {
    if (attachments.length === 0) this.#statement('DELETE FROM unsent WHERE chat = ?').run(chat);
    else if (!chat || this.find(chat))
      this.#statement('REPLACE INTO unsent VALUES (?, ?)').run(chat, JSON.stringify(attachments));
  }

  /** Returns the event's place in the log. */
  append(chat: string, { event, detail }: StoredEvent): number {
    const answered = Number(detail !== undefined && 'verdict' in unnested(event));
    const { lastInsertRowid } = this.#statement(
      'INSERT INTO events (chat, type, time, answered, event, detail) VALUES (?, ?, ?, ?, ?, ?)',
    ).run(chat, event.type, Date.now(), answered, JSON.stringify(event), detail ? JSON.stringify(detail) : null);
    if (event.type === 'message') this.#lastMessages.delete(chat);
    if (event.type === 'compaction') this.#statement(DROP_SUPERSEDED_IMAGES).run(chat, lastInsertRowid);
    return Number(lastInsertRowid);
  }

  /** The details of the last decisions that the user made in a workspace, the newest first. */
  answers(workspace: string, limit: number): CallDetail[] {
    const select = `SELECT detail FROM events INDEXED BY answers
      WHERE answered AND chat IN (SELECT id FROM chats WHERE workspace = ?) ORDER BY seq DESC LIMIT ?`;
    return this.#rows<{ detail: string }>(select, workspace, limit).map(
      ({ detail }) => JSON.parse(detail) as CallDetail,
    );
  }

  /** The proposals that the user has taken or dismissed. */
  settled(workspace: string): Offer[] {
    const select = 'SELECT offer FROM settled_proposals WHERE workspace = ?';
    return this.#rows<{ offer: string }>(select, workspace).map(({ offer }) => JSON.parse(offer) as Offer);
  }

  settle(workspace: string, offer: Offer): void {
    this.#statement('INSERT INTO settled_proposals VALUES (?, ?)').run(workspace, JSON.stringify(offer));
  }

  /** The last compaction, which holds all that the model still has of the events before it, and those after it. */
  sinceCompaction(chat: string): StoredEvent[] {
    const select = `SELECT seq FROM events WHERE chat = ? AND type = 'compaction' AND ${CURRENT} ORDER BY seq DESC LIMIT 1`;
    return this.events(chat, this.#rows<{ seq: number }>(select, chat)[0]?.seq);
  }

  events(chat: string, from = 0): StoredEvent[] {
    return this.#rows<{ event: string; detail: string | null }>(
      `SELECT event, detail FROM events WHERE chat = ? AND seq >= ? AND ${CURRENT} ORDER BY seq`,
      chat,
      from,
    ).map(({ event, detail }) => ({
      event: JSON.parse(event) as ChatEvent,
      detail: detail === null ? undefined : (JSON.parse(detail) as CallDetail),
    }));
  }

  /**
   * The last events before a place in the log, and the later ends of commands. A page never starts between a call and
   * its result.
   */
  page(chat: string, before = Number.MAX_SAFE_INTEGER): EventPage {
    const [start, earlier] = this.#rows<{ seq: number }>(
      `SELECT seq FROM events WHERE chat = ? AND seq < ? AND type IN ('message', 'reply') AND ${CURRENT}
       ORDER BY seq DESC LIMIT 2 OFFSET ?`,
      chat,
      before,
      PAGE_SIZE,
    );
    const rows = this.#rows<{ seq: number; event: string }>(
      `SELECT seq, event FROM events WHERE chat = ?1 AND seq >= ?2 AND seq < ?3 AND ${CURRENT}
       UNION ALL SELECT seq, event FROM events INDEXED BY command_ends
       WHERE chat = ?1 AND seq >= ?3 AND type = 'command-end' AND ${CURRENT}
       ORDER BY seq`,
      chat,
      start?.seq ?? 0,
      before,
    );
    return {
      events: rows.map(({ seq, event }) => ({ seq, event: JSON.parse(event) as ChatEvent })),
      hasEarlier: earlier !== undefined,
    };
  }

  detail(chat: string, seq: number): CallDetail {
    const [row] = this.#rows<{ detail: string | null }>(
      "SELECT json_remove(detail, '$.memory') AS detail FROM events WHERE chat = ? AND seq = ?",
      chat,
      seq,
    );
    if (!row?.detail) throw new Error('That result is no longer stored.');
    return JSON.parse(row.detail) as CallDetail;
  }

  /** A message that is still in the chat, as the user sent it. */
  message(chat: string, seq: number): { text: string; attachments?: Attachment[] } {
    const select = `SELECT event ->> 'text' AS text, detail FROM events WHERE chat = ? AND seq = ? AND type = 'message' AND ${CURRENT}`;
    const [row] = this.#rows<{ text: string; detail: string | null }>(select, chat, seq);
    if (!row) throw new Error('That message is no longer in the chat.');
    return { text: row.text, attachments: (JSON.parse(row.detail ?? '{}') as Partial<CallDetail>).attachments };
  }

  lastMessage(chat: string): LastMessage {
    const select = `SELECT seq, substr(coalesce(nullif(event ->> 'text', ''), event ->> '$.attachments[0].name'), 1, ${TITLE_LENGTH}) AS title
      FROM events WHERE chat = ? AND type = 'message' ORDER BY seq DESC LIMIT 1`;
    const last = this.#lastMessages.get(chat) ?? this.#rows<LastMessage>(select, chat)[0] ?? { seq: 0, title: '' };
    this.#lastMessages.set(chat, last);
    return last;
  }

  queued(chat: string): QueuedMessage[] {
    const select = 'SELECT id, message FROM queued WHERE chat = ? ORDER BY id';
    return this.#rows<{ id: number; message: string }>(select, chat).map(({ id, message }) => ({
      id,
      ...(JSON.parse(message) as Omit<QueuedMessage, 'id'>),
    }));
  }

  enqueue(chat: string, message: Omit<QueuedMessage, 'id'>): void {
    this.#statement('INSERT INTO queued (chat, message) VALUES (?, ?)').run(chat, JSON.stringify(message));
  }

  dequeue(chat: string, id: number): boolean {
    return this.#statement('DELETE FROM queued WHERE chat = ? AND id = ?').run(chat, id).changes > 0;
  }

  close(): void {
    this.#database.close();
  }

  #chats(condition: string, value: SQLInputValue): ChatSummary[] {
    const rows = this.#rows<Omit<ChatSummary, 'tools'> & { tools: string }>(
      `SELECT * FROM chats WHERE ${condition}`,
      value,
    );
    return rows.map((row) => ({ ...row, tools: JSON.parse(row.tools) as ChatSummary['tools'] }));
  }

  #statement(sql: string): StatementSync {
    const statement = this.#statements.get(sql) ?? this.#database.prepare(sql);
    this.#statements.set(sql, statement);
    return statement;
  }

  /** Only this class writes the tables, so their rows have the types that it put in. */
  #rows<Row>(sql: string, ...values: SQLInputValue[]): Row[] {
    return this.#statement(sql).all(...values) as Row[];
  }
}
