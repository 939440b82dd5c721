import type { UndoEvent } from '../../preload/contract/changes.ts';
import type { CallDetail, LineSpan } from '../../preload/contract/chat.ts';
import type { Attachment } from '../../preload/contract/content.ts';
import type { ParticipantAsk } from '../../preload/contract/extensions.ts';
import type { ToolCall } from '../../preload/contract/models.ts';
import { type Brief, realCall } from '../../preload/contract/tools.ts';
import type { Message } from '../models/request.ts';
import { partOf } from '../workspace/text-file.ts';
import { resultForUser, userMessage } from './attachments.ts';
import type { StoredEvent } from './database.ts';

function overlap(these: readonly LineSpan[], those: readonly LineSpan[]): LineSpan[] {
  return these
    .flatMap(([a, b]) => those.map(([c, d]): LineSpan => [Math.max(a, c), Math.min(b, d)]))
    .filter(([first, last]) => first <= last);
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
  readonly messages: Message[] = [];
  /** Calls without a result, whether each was let run, and the call itself until it has a decision. */
  readonly openCalls = new Map<string, { started: boolean; undecided?: ToolCall }>();
  readonly notices = new Set<string>();
  /** The histories of running subagents, by the id of the call that runs each. */
  readonly nested = new Map<string, History>();
  /** A hash of each piece of instructions that the model has, by its path. */
  readonly given = new Map<string, string>();
  /** The files whose instructions have been looked through. */
  guidedBy: object | undefined;
  /** Of the last turn. */
  brief: Brief | undefined;
  /** What the messages since the last reply ask for. */
  dueCalls: NonNullable<Brief['calls']> = [];
  dueReferences: string[] = [];
  /** The last message, if it is for a participant that has not answered it. */
  dueAsk: (ParticipantAsk & { prompt: string; attachments: Attachment[] }) | undefined;
  /** The turns that participants have had, as JSON. */
  readonly answers: { participant: string; turn: string }[] = [];
  readonly #usersCalls = new Map<string, ToolCall>();
  readonly #touched = new Set<string>();
  #inTurn = false;
  readonly #seen = new Map<string, { hash: string; unseen: LineSpan[] }>();

  constructor(events: readonly StoredEvent[]) {
    for (const event of events) this.add(event);
  }

  /** The hash of a file as the model last saw it, or `partOf` that hash until it has seen every line. */
  seen(path: string): string | undefined {
    const known = this.#seen.get(path);
    return known && (known.unseen.length > 0 ? partOf(known.hash) : known.hash);
  }

  /** The files that calls have read or changed since this was last asked. */
  takeTouched(): string[] {
    const paths = [...this.#touched];
    this.#touched.clear();
    return paths;
  }

  add({ event, detail }: StoredEvent): void {
    switch (event.type) {
      case 'message':
        if (!this.#inTurn) [this.brief, this.dueCalls, this.dueReferences] = [undefined, [], []];
        this.#inTurn = true;
        this.brief = joined(this.brief, event.brief);
        this.dueCalls.push(...(event.brief?.calls ?? []));
        this.dueReferences.push(...(event.brief?.references ?? []));
        this.dueAsk = event.brief?.participant && {
          ...event.brief.participant,
          prompt: event.text.slice(event.brief.participant.start).trim(),
          attachments: detail?.attachments ?? [],
        };
        if (!event.brief?.byHand) this.messages.push(userMessage(detail?.text || event.text, detail?.attachments));
        break;
      case 'reply':
        // After Retry or Continue, the turn is on again.
        this.#inTurn = true;
        if (event.model) this.messages.push({ role: 'assistant', model: event.model, parts: event.parts });
        if (event.model) this.dueReferences = [];
        else this.dueCalls = [];
        for (const part of event.parts.filter((each) => each.type === 'call')) {
          this.openCalls.set(part.id, { started: false, undecided: realCall(part) });
          if (!event.model) this.#usersCalls.set(part.id, part);
        }
        break;
      case 'guidance':
        for (const [path, digest] of Object.entries(event.given)) this.given.set(path, digest);
        // Ahead of the messages that no reply has followed yet, so that the user has the last word.
        if (detail?.text) {
          const at = this.messages.findLastIndex(({ role }) => role !== 'user') + 1;
          this.messages.splice(at, 0, { role: 'user', text: detail.text });
        }
        break;
      case 'decision':
        this.openCalls.set(event.callId, { started: event.outcome === 'allowed' || event.outcome === 'unasked' });
        break;
      case 'result':
        this.#addResult(event.callId, event.status === 'error', detail ?? { text: '' });
        break;
      case 'nested': {
        const history = this.nested.get(event.parent) ?? new History([]);
        this.nested.set(event.parent, history);
        history.add({ event: event.event, detail });
        break;
      }
      case 'undo':
      case 'rewind':
        if (event.type === 'undo' || event.kept.length > 0) this.messages.push({ role: 'user', text: noteOn(event) });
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
        break;
      case 'command-end':
      case 'ruling':
        break;
    }
  }

  #addResult(callId: string, isError: boolean, detail: CallDetail): void {
    const { text, images, seen = [] } = detail;
    const usersCall = this.#usersCalls.get(callId);
    this.messages.push(usersCall ? resultForUser(usersCall, detail) : { role: 'tool', callId, text, images, isError });
    for (const calls of [this.openCalls, this.nested, this.#usersCalls]) calls.delete(callId);
    for (const { path, hash, unseen } of seen) {
      const known = this.#seen.get(path);
      this.#seen.set(path, { hash, unseen: known?.hash === hash ? overlap(known.unseen, unseen) : unseen });
      if (!known) this.#touched.add(path);
    }
  }
}
