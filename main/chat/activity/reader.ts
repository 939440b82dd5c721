import { DatabaseSync, type StatementSync } from 'node:sqlite';
import type { ActivityEntry, ActivityFilter } from '../../../preload/contract/activity.ts';
import type { ChatEvent } from '../../../preload/contract/chat.ts';
import { type CallRecord, recordOf, type TimedEvent, unnested } from './entry.ts';

/** In events. */
const BATCH = 1000;
/** Of each text of a call, in characters. */
const SEARCHED = 1000;

interface Row {
  seq: number;
  chat: string;
  time: number;
  event: string;
}

type Logged = TimedEvent & { seq: number };

/** What filters need of a call, and where the rest is. */
export interface IndexedCall extends Pick<CallRecord, 'decidedBy' | 'outcome'> {
  chat: string;
  callId: string;
  reply: number;
  part: number;
  later: number[];
  time: number;
  words: string;
}

/** Events whose call has not been met yet, the oldest first, by chat and call id. */
type Orphans = Map<string, Logged[]>;

type Chats = Map<string, ActivityEntry['chat'] & { words: string; rewinds: { from: number; to: number }[] }>;

const folded = (text: string): string => text.normalize('NFC').toLowerCase();

function keysOf(record: CallRecord): Pick<IndexedCall, 'decidedBy' | 'outcome' | 'words'> {
  const { tool, subject, input, note = '', caller, steps, decidedBy, outcome } = record;
  const reasons = steps.flatMap(({ verdict }) => verdict.reasons.flatMap((each) => [each.subject, each.text]));
  const texts = new Set([tool, subject, input, note, caller === 'subagent' ? caller : '', ...reasons]);
  return { decidedBy, outcome, words: folded([...texts].map((text) => text.slice(0, SEARCHED)).join('\n')) };
}

/**
 * Derives calls from the chats' log. It reads backwards, and only as far as a question needs, so the newest calls come
 * at once however long the log is. What it has read stays indexed.
 */
export class ActivityReader {
  readonly #database: DatabaseSync;
  readonly #between: StatementSync;
  readonly #one: StatementSync;
  readonly #orphans: Orphans = new Map();
  /** The newest first. */
  #calls: IndexedCall[] = [];
  #chats: Chats = new Map();
  /** The events above `#low` and up to `#high` have been read. */
  #low: number;
  #high: number;

  constructor(file: string) {
    this.#database = new DatabaseSync(file, { readOnly: true, timeout: 5000 });
    const select = 'SELECT seq, chat, time, event FROM events WHERE';
    this.#between = this.#database.prepare(
      `${select} seq > ? AND seq <= ? AND type IN ('reply', 'decision', 'ruling', 'result', 'command-end', 'nested')
       ORDER BY seq DESC`,
    );
    this.#one = this.#database.prepare(`${select} seq = ?`);
    this.#low = this.#high = this.#lastSeq();
  }

  get workspaces(): (string | null)[] {
    this.#readChats();
    return [...new Set([...this.#chats.values()].map(({ workspace }) => workspace))];
  }

  /** Reads one more batch of older events, and says whether there was one. */
  readOlder(): boolean {
    if (this.#low === 0) return false;
    const low = Math.max(0, this.#low - BATCH);
    for (const call of this.#read(low, this.#low, this.#orphans)) this.#calls.push(call);
    this.#low = low;
    return true;
  }

  /** The newest calls that pass a filter. */
  find({ text = '', workspace, chat, decidedBy, outcome, since = 0 }: ActivityFilter, limit: number): IndexedCall[] {
    this.#readNewer();
    const words = folded(text).match(/\S+/g) ?? [];
    const found: IndexedCall[] = [];
    for (let at = 0; found.length < limit && (at < this.#calls.length || this.readOlder());) {
      const call = this.#calls[at];
      if (!call) continue;
      at++;
      const own = this.#chats.get(call.chat);
      if (!own || (workspace !== undefined && own.workspace !== workspace) || (chat ?? own.id) !== own.id) continue;
      if ((decidedBy && call.decidedBy !== decidedBy) || (outcome && call.outcome !== outcome)) continue;
      if (call.time >= since && words.every((word) => call.words.includes(word) || own.words.includes(word)))
        found.push(call);
    }
    return found;
  }

  /** Undefined if its chat has been deleted meanwhile. */
  entryOf(call: IndexedCall): ActivityEntry | undefined {
    const [record, chat] = [this.#recordOf(call), this.#chats.get(call.chat)];
    if (!record || !chat) return undefined;
    const { id, title, workspace, rewinds } = chat;
    const replaced = rewinds.some(({ from, to }) => to <= call.reply && call.reply < from);
    return { id: `${call.reply}.${call.part}`, chat: { id, title, workspace }, ...record, replaced };
  }

  close(): void {
    this.#database.close();
  }

  #recordOf({ reply: seq, part, later }: IndexedCall): CallRecord | undefined {
    const [reply, ...rest] = [seq, ...later].flatMap((each) => (this.#one.all(each) as unknown as Row[]).map(parse));
    const event = reply && unnested(reply.event);
    const call = event?.type === 'reply' ? event.parts[part] : undefined;
    return reply && call?.type === 'call' ? recordOf(reply, call, rest) : undefined;
  }

  #readNewer(): void {
    const [high, orphans]: [number, Orphans] = [Math.max(this.#high, this.#lastSeq()), new Map()];
    const fresh = this.#read(this.#high, high, orphans);
    this.#high = high;
    this.#readChats();
    for (const call of this.#calls) {
      if (orphans.size === 0) break;
      const later = take(orphans, call.chat, call.callId);
      call.later.push(...later.map(({ seq }) => seq));
      const record = later.length > 0 && this.#recordOf(call);
      if (record) Object.assign(call, keysOf(record));
    }
    for (const [key, later] of orphans) this.#orphans.set(key, [...(this.#orphans.get(key) ?? []), ...later]);
    if (fresh.length > 0) this.#calls = fresh.concat(this.#calls);
  }

  /** An id can come again after the edit of a message, so events belong to the nearest call before them. */
  #read(low: number, high: number, orphans: Orphans): IndexedCall[] {
    const calls: IndexedCall[] = [];
    for (const row of this.#between.iterate(low, high) as Iterable<unknown> as Iterable<Row>) {
      const { chat, seq, time } = row;
      const logged = parse(row);
      const event = unnested(logged.event);
      if ('callId' in event) orphans.set(`${chat} ${event.callId}`, [logged, ...take(orphans, chat, event.callId)]);
      if (event.type !== 'reply') continue;
      for (const [part, call] of [...event.parts.entries()].toReversed()) {
        if (call.type !== 'call') continue;
        const later = take(orphans, chat, call.id);
        const keys = keysOf(recordOf(logged, call, later));
        calls.push({ chat, callId: call.id, reply: seq, part, later: later.map((each) => each.seq), time, ...keys });
      }
    }
    return calls;
  }

  #readChats(): void {
    const chats = this.#database.prepare('SELECT id, title, workspace FROM chats').all() as ActivityEntry['chat'][];
    this.#chats = new Map(chats.map((chat) => [chat.id, { ...chat, words: folded(chat.title), rewinds: [] }]));
    const select = `SELECT chat, seq, event ->> 'to' AS target FROM events INDEXED BY rewinds WHERE type = 'rewind'`;
    for (const { chat, seq, target } of this.#database.prepare(select).all())
      this.#chats.get(String(chat))?.rewinds.push({ from: Number(seq), to: Number(target) });
  }

  #lastSeq(): number {
    return Number(this.#database.prepare('SELECT max(seq) AS seq FROM events').get()?.seq ?? 0);
  }
}

function parse({ seq, time, event }: Row): Logged {
  return { seq, time, event: JSON.parse(event) as ChatEvent };
}

function take(orphans: Orphans, chat: string, callId: string): Logged[] {
  const key = `${chat} ${callId}`;
  const events = orphans.get(key) ?? [];
  orphans.delete(key);
  return events;
}
