import type { UndoEvent } from '../../preload/contract/changes.ts';
import type { LineSpan } from '../../preload/contract/chat.ts';
import type { ToolCall } from '../../preload/contract/models.ts';
import type { Message } from '../models/request.ts';
import { partOf } from '../workspace/text-file.ts';
import { userMessage } from './attachments.ts';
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

/** What a chat's log means for the next request. */
export class History {
  readonly messages: Message[] = [];
  /** Calls without a result, whether each was let run, and the call itself until it has a decision. */
  readonly openCalls = new Map<string, { started: boolean; undecided?: ToolCall }>();
  readonly notices = new Set<string>();
  /** The histories of running subagents, by the id of the call that runs each. */
  readonly nested = new Map<string, History>();
  readonly #seen = new Map<string, { hash: string; unseen: LineSpan[] }>();

  constructor(events: readonly StoredEvent[]) {
    for (const event of events) this.add(event);
  }

  /** The hash of a file as the model last saw it, or `partOf` that hash until it has seen every line. */
  seen(path: string): string | undefined {
    const known = this.#seen.get(path);
    return known && (known.unseen.length > 0 ? partOf(known.hash) : known.hash);
  }

  add({ event, detail }: StoredEvent): void {
    switch (event.type) {
      case 'message':
        this.messages.push(userMessage(event.text, detail?.attachments));
        break;
      case 'reply':
        this.messages.push({ role: 'assistant', model: event.model, parts: event.parts });
        for (const part of event.parts)
          if (part.type === 'call') this.openCalls.set(part.id, { started: false, undecided: part });
        break;
      case 'decision':
        this.openCalls.set(event.callId, { started: event.outcome === 'allowed' || event.outcome === 'unasked' });
        break;
      case 'result':
        this.messages.push({
          role: 'tool',
          callId: event.callId,
          text: detail?.text ?? '',
          images: detail?.images,
          isError: event.status === 'error',
        });
        this.openCalls.delete(event.callId);
        this.nested.delete(event.callId);
        for (const { path, hash, unseen } of detail?.seen ?? []) {
          const known = this.#seen.get(path);
          this.#seen.set(path, { hash, unseen: known?.hash === hash ? overlap(known.unseen, unseen) : unseen });
        }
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
      case 'notice':
        this.notices.add(event.text);
        break;
      case 'command-end':
      case 'end':
        break;
    }
  }
}
