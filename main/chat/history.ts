import type { UndoEvent } from '../../preload/contract/changes.ts';
import type { CallDetail, ChatEvent } from '../../preload/contract/chat.ts';
import type { Attachment } from '../../preload/contract/content.ts';
import { type CompactionEvent, compactionWish, type Spent } from '../../preload/contract/context.ts';
import type { ParticipantAsk } from '../../preload/contract/extensions.ts';
import type { ToolCall } from '../../preload/contract/models.ts';
import type { Todo } from '../../preload/contract/todos.ts';
import { type Brief, realCall } from '../../preload/contract/tools.ts';
import { resultForUser, userMessage } from './attachments.ts';
import { aside, clip, type Item, sum, weightOf } from './context/items.ts';
import { Repeats } from './context/repeats.ts';
import { SeenFiles, type SeenMemory } from './context/seen-files.ts';
import type { StoredEvent } from './database.ts';

/** How many turns of participants, and how many started commands, outlast a compaction. */
const MAX_KEPT = 50;
/** In tokens, for a command line and for the messages of a turn that came before its last one. */
const COMMAND_LENGTH = 60;
const MAX_EARLIER_REQUESTS = 2000;
/** A count outside this range of the estimate is not of the whole request. */
const SCALES = [0.6, 4] as const;

type EventOf<Type> = Extract<ChatEvent, { type: Type }>;

/** A history between two steps, as a compaction stores it. */
interface Memory extends Pick<
  History,
  'items' | 'brief' | 'dueReferences' | 'answers' | 'todos' | 'onlyCompacts' | 'isCompacted'
> {
  given: [string, string][];
  notices: string[];
  commands: [string, string][];
  files: SeenMemory;
  scale: { model: string; factor: number } | undefined;
}

function noteOn(event: UndoEvent): string {
  if (event.type === 'rewind')
    return `[The user took back a part of this chat. These files still have its changes: ${event.kept.join(', ')}.]`;
  const more = event.count > event.paths.length ? ` and ${event.count - event.paths.length} more` : '';
  const deed = event.redo ? 'brought back the undone changes' : 'undid changes made in this chat';
  return `[The user ${deed} to: ${event.paths.join(', ')}${more}. Read these files again before you rely on them.]`;
}

/** A message sent during a turn adds to the brief of that turn. */
function joined(earlier: Brief | undefined, later: Brief | undefined): Brief | undefined {
  if (!earlier || earlier.byHand || !later) return earlier?.byHand ? later : (later ?? earlier);
  const references = [...(earlier.references ?? []), ...(later.references ?? [])];
  // One prompt's agent, model and tools must not pass to another.
  return { ...(later.used ? later : earlier), references };
}

/** What a chat's log means for the next request. */
export class History {
  /** The model's messages, and their estimated tokens. */
  items: Item[] = [];
  weight = 0;
  /** The model no longer has every message of the chat. */
  isCompacted = false;
  /** Calls without a result, whether each was let run, and the call itself until it has a decision. */
  readonly openCalls = new Map<string, { started: boolean; undecided?: ToolCall }>();
  notices = new Set<string>();
  /** The histories of running subagents, by the id of the call that runs each. */
  readonly nested = new Map<string, History>();
  /** A hash of each piece of instructions that the model has, by its path. */
  given = new Map<string, string>();
  /** The files whose instructions have been looked through. */
  guidedBy: object | undefined;
  files = new SeenFiles();
  todos: Todo[] = [];
  /** The input of each call whose command outlived it, by the call's id. */
  commands = new Map<string, string>();
  /** Of the last turn. */
  brief: Brief | undefined;
  /** Of the running turn. */
  repeats = new Repeats();
  spent: Spent | undefined;
  summaryFailed = false;
  /** What the messages since the last reply ask for. */
  dueCalls: NonNullable<Brief['calls']> = [];
  dueReferences: string[] = [];
  /** What a `/compact` that has not been done wants kept, and whether the model has nothing to answer after it. */
  dueCompaction: string | undefined;
  onlyCompacts = false;
  /** The last message, if it is for a participant that has not answered it. */
  dueAsk: (ParticipantAsk & { prompt: string; attachments: Attachment[] }) | undefined;
  /** The turns that participants have had, as JSON. */
  answers: { participant: string; turn: string }[] = [];
  readonly #calls = new Map<string, { call: ToolCall; isUsers: boolean }>();
  #requests: Item[] = [];
  #inTurn = false;
  /** So many items may have been in a request, and must stay as they are. */
  #sent = 0;
  #scale: Memory['scale'];

  constructor(events: readonly StoredEvent[]) {
    for (const event of events) this.add(event);
  }

  /** How many of a model's tokens an estimated one has turned out to be. */
  scaleOf(model: string): number {
    return this.#scale?.model === model ? this.#scale.factor : 1;
  }

  /** This history with fewer or shorter items. */
  memoryWith(items: Item[], method: CompactionEvent['method']): Memory {
    const kept = new Set(items);
    const dropped = this.items.flatMap((item) => (kept.has(item) ? [] : (item.paths ?? [])));
    const { brief, dueReferences, todos, onlyCompacts } = this;
    return {
      items,
      brief,
      dueReferences,
      todos,
      onlyCompacts,
      isCompacted: this.isCompacted || method === 'summary',
      answers: this.answers.slice(-MAX_KEPT),
      given: method === 'summary' ? [] : [...this.given],
      notices: [...this.notices],
      commands: [...this.commands].slice(-MAX_KEPT),
      files: this.files.without(new Set(dropped)),
      scale: this.#scale,
    };
  }

  add({ event, detail }: StoredEvent): void {
    switch (event.type) {
      case 'message':
        this.#addMessage(event, detail);
        break;
      case 'reply':
        this.#addReply(event);
        break;
      case 'guidance':
        for (const [path, digest] of Object.entries(event.given)) this.given.set(path, digest);
        if (detail?.text) this.#addGuidance(detail.text, Object.keys(event.given).length > 0);
        break;
      case 'decision':
        this.openCalls.set(event.callId, { started: event.outcome === 'allowed' || event.outcome === 'unasked' });
        break;
      case 'result':
        this.#addResult(event, detail ?? { text: '' });
        break;
      case 'nested': {
        const history = this.nested.get(event.parent) ?? new History([]);
        this.nested.set(event.parent, history);
        history.add({ event: event.event, detail });
        break;
      }
      case 'compaction':
        // Only `memoryWith` makes these.
        this.#restore(detail?.memory as Memory);
        break;
      case 'undo':
      case 'rewind':
        if (event.type === 'undo' || event.kept.length > 0) this.#push(aside(noteOn(event)));
        break;
      case 'answer':
        this.dueAsk = undefined;
        if (detail) this.answers.push({ participant: event.participant, turn: detail.text });
        break;
      case 'notice':
        this.notices.add(event.text);
        break;
      case 'end':
        this.#inTurn = false;
        this.#sent = this.items.length;
        this.repeats = new Repeats();
        break;
      case 'command-end':
      case 'ruling':
        break;
    }
  }

  #push(item: Item, at = this.items.length): void {
    this.items.splice(at, 0, item);
    this.weight += weightOf(item);
  }

  #addMessage({ text, brief, compacts }: EventOf<'message'>, detail: CallDetail | undefined): void {
    const startsTurn = !this.#inTurn || this.onlyCompacts;
    if (!this.#inTurn)
      [this.brief, this.dueCalls, this.dueReferences, this.dueCompaction] = [undefined, [], [], undefined];
    this.#inTurn = true;
    this.repeats = new Repeats();
    this.brief = joined(this.brief, brief);
    this.dueCalls.push(...(brief?.calls ?? []));
    this.dueReferences.push(...(brief?.references ?? []));
    this.dueAsk = brief?.participant && {
      ...brief.participant,
      prompt: text.slice(brief.participant.start).trim(),
      attachments: detail?.attachments ?? [],
    };
    this.onlyCompacts = compacts === true && (startsTurn || this.items.at(-1)?.kind === 'reply');
    if (compacts) {
      this.dueCompaction = compactionWish(text);
      if (detail?.attachments) this.#push({ kind: 'output', message: userMessage('', detail.attachments) });
    } else if (!brief?.byHand) {
      // A message that adds to a task does not replace it, unless there would be no room for both.
      if (startsTurn || sum(this.#requests, weightOf) > MAX_EARLIER_REQUESTS)
        for (const item of this.#requests.splice(0)) item.kind = 'said';
      const item: Item = { kind: 'request', message: userMessage(detail?.text || text, detail?.attachments) };
      this.#requests.push(item);
      this.#push(item);
    }
  }

  #addReply({ model, parts, usage, gauge }: EventOf<'reply'>): void {
    // After Retry or Continue, the turn is on again.
    this.#inTurn = true;
    if (model) {
      this.#push({ kind: 'reply', message: { role: 'assistant', model, parts } });
      [this.dueReferences, this.dueCompaction] = [[], undefined];
    } else this.dueCalls = [];
    const factor = usage && gauge ? usage.input / gauge.estimate : 0;
    if (factor >= SCALES[0]) this.#scale = { model, factor: Math.min(factor, SCALES[1]) };
    for (const call of parts.filter((part) => part.type === 'call')) {
      this.openCalls.set(call.id, { started: false, undecided: realCall(call) });
      this.#calls.set(call.id, { call, isUsers: !model });
    }
  }

  #addGuidance(text: string, isInstructions: boolean): void {
    if (!isInstructions) return this.#push(aside(text));
    // Ahead of the messages that have not been sent yet, so that the user has the last word.
    const unanswered = this.items.findLastIndex(({ message }) => message.role !== 'user') + 1;
    this.#push({ kind: 'guidance', message: { role: 'user', text } }, Math.max(unanswered, this.#sent));
  }

  #addResult({ callId, status, summary }: EventOf<'result'>, detail: CallDetail): void {
    const { text, images, seen = [] } = detail;
    const { call, isUsers } = this.#calls.get(callId) ?? {};
    this.#push({
      kind: 'output',
      message:
        call && isUsers
          ? resultForUser(call, detail)
          : { role: 'tool', callId, text, images, isError: status === 'error' },
      paths: seen.map(({ path }) => path),
    });
    for (const calls of [this.openCalls, this.nested, this.#calls]) calls.delete(callId);
    this.files.add(seen);
    this.todos = summary.todos ?? this.todos;
    if (call && summary.running) this.commands.set(callId, clip(call.input, COMMAND_LENGTH));
    if (call && !isUsers) this.repeats.add(realCall(call), status, summary);
  }

  #restore({ items, given, notices, commands, files, scale, ...plain }: Memory): void {
    Object.assign(this, structuredClone(plain));
    this.items = [...items];
    this.weight = sum(items, weightOf);
    this.given = new Map(given);
    this.notices = new Set(notices);
    this.commands = new Map(commands);
    this.files = new SeenFiles(files);
    this.guidedBy = undefined;
    this.dueCompaction = undefined;
    this.#requests = items.filter(({ kind }) => kind === 'request');
    this.#scale = scale;
    this.#inTurn = true;
    this.#sent = 0;
  }
}
