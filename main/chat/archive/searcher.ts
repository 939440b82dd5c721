import type { DatabaseSync, StatementSync } from 'node:sqlite';
import type { ArchiveResponses, Found, Hit, Place } from '../../../preload/contract/archive.ts';
import type { ChatEvent } from '../../../preload/contract/chat.ts';
import { fold, spansOf, startsOf } from '../../../preload/contract/matching.ts';

/** In characters of a snippet. */
const BEFORE = 24;
const AFTER = 140;
/** A search that has had to read this many events answers with what it has. */
const EVENTS_AN_ANSWER = 10_000;

interface Passage {
  seq: number;
  part: number;
  callId: string | undefined;
  folded: string;
}

type Listed = Omit<Hit, 'match'>;

/** What the rows of an event show before they are opened. */
function textsOf(event: ChatEvent): string[] {
  if (event.type === 'message') return [[event.text, ...(event.attachments ?? []).map(({ name }) => name)].join('\n')];
  if (event.type === 'decision') return [event.label.subject];
  if (event.type !== 'reply') return [];
  return event.parts.flatMap((part) => (part.type === 'text' && part.text.trim() ? part.text : []));
}

/** Words, and phrases in quotes. */
function wordsOf(query: string): string[] {
  return [...query.matchAll(/"([^"]+)"|[^\s"]+/g)].map(([word, phrase]) => phrase ?? word).filter(fold);
}

const compare = (a: Omit<Place, 'nth'>, b: Omit<Place, 'nth'>): number => a.seq - b.seq || a.part - b.part;

/**
 * Searches the chats' log. Its folded copy is in memory only and is brought up to date when asked, so writing to the
 * log costs nothing more, and no file keeps what was deleted.
 */
export class Searcher {
  readonly #chats: StatementSync;
  readonly #since: StatementSync;
  readonly #one: StatementSync;
  readonly #read = new Map<string, { last: number; passages: Passage[] }>();
  #eventsRead = 0;

  constructor(database: DatabaseSync) {
    this.#chats = database.prepare(
      "SELECT id AS chatId, title, workspace FROM chats WHERE title != '' ORDER BY workspace IS ? DESC, updated DESC",
    );
    this.#since = database.prepare(
      `SELECT seq, event FROM events WHERE chat = ? AND seq > ? AND type IN ('message', 'reply', 'decision', 'rewind')
       ORDER BY seq`,
    );
    this.#one = database.prepare('SELECT event FROM events WHERE seq = ?');
  }

  /** Reads a chat at each step, so that a search finds them ready. */
  *readAhead(): Generator<void> {
    for (const { chatId } of this.#list(null)) yield void this.#passages(chatId);
  }

  /** The chats with a title or a text that holds every word. Those of `workspace` come first, and then the newest. */
  search(query: string, workspace: string | null, limit: number): ArchiveResponses['archive.search'] {
    const words = wordsOf(query).toSorted((a, b) => b.length - a.length);
    const terms = words.map(fold);
    const fits = (folded: string): boolean => terms.every((term) => folded.includes(term));
    const hits: Hit[] = [];
    const enough = this.#eventsRead + EVENTS_AN_ANSWER;
    for (const chat of terms.length > 0 ? this.#list(workspace) : []) {
      if (this.#eventsRead >= enough) return { hits, hasMore: false, unfinished: true };
      const found = this.#passages(chat.chatId).filter(({ folded }) => fits(folded));
      const last = found.at(-1);
      if (!last && !fits(fold(chat.title))) continue;
      if (hits.length === limit) return { hits, hasMore: true };
      if (!last) hits.push({ ...chat });
      else {
        const sought = [query.trim(), ...words].find((each) => last.folded.includes(fold(each))) ?? '';
        const place = { seq: last.seq, part: last.part, nth: 0 };
        const match = { place, query: sought, count: found.length, ...this.#snippet(last, fold(sought), terms) };
        hits.push({ ...chat, match });
      }
    }
    return { hits, hasMore: false };
  }

  find(chatId: string, query: string, from: Place | undefined, step: number): Found {
    const term = fold(query);
    const holders: { passage: Passage; before: number }[] = [];
    let total = 0;
    let origin: number | undefined;
    for (const passage of this.#passages(chatId)) {
      const count = startsOf(passage.folded, term).length;
      if (count === 0) continue;
      const order = from ? compare(passage, from) : -1;
      if (order >= 0) origin ??= total + (order === 0 ? Math.min(from?.nth ?? 0, count - 1) : 0);
      holders.push({ passage, before: total });
      total += count;
    }
    const index = ((((origin ?? total - 1) + step) % total) + total) % total;
    const holder = holders.findLast(({ before }) => before <= index);
    if (!holder) return { total };
    const { seq, part, callId } = holder.passage;
    return { total, current: { seq, part, callId, nth: index - holder.before, number: index + 1 } };
  }

  #list(first: string | null): Listed[] {
    const chats = this.#chats.all(first) as Listed[];
    for (const gone of new Set(this.#read.keys()).difference(new Set(chats.map(({ chatId }) => chatId))))
      this.#read.delete(gone);
    return chats;
  }

  #passages(chatId: string): Passage[] {
    const known = this.#read.get(chatId) ?? { last: 0, passages: [] };
    this.#read.set(chatId, known);
    for (const row of this.#since.iterate(chatId, known.last)) {
      const [seq, event] = [Number(row.seq), JSON.parse(String(row.event)) as ChatEvent];
      if (event.type === 'rewind') known.passages = known.passages.filter((passage) => passage.seq < event.to);
      const callId = event.type === 'decision' ? event.callId : undefined;
      for (const [part, text] of textsOf(event).entries())
        known.passages.push({ seq, part, callId, folded: fold(text) });
      known.last = seq;
      this.#eventsRead++;
    }
    return known.passages;
  }

  #snippet({ seq, part }: Passage, around: string, terms: string[]): Pick<Required<Hit>['match'], 'snippet' | 'marks'> {
    const row = this.#one.get(seq);
    const text = (row && textsOf(JSON.parse(String(row.event)) as ChatEvent)[part]) ?? '';
    const [[start, end] = [0, 0]] = spansOf(text, around, 1);
    const lead = start > BEFORE ? `…${text.slice(start - BEFORE, start).replace(/^\S*\s+/, '')}` : text.slice(0, start);
    const snippet = (lead + text.slice(start, end + AFTER)).replace(/\p{Cs}|`|\*\*/gu, '').replace(/\s+/g, ' ');
    return { snippet, marks: terms.flatMap((term) => spansOf(snippet, term)).toSorted(([a], [b]) => a - b) };
  }
}
