import type { Message } from '../models/request.ts';
import type { StoredEvent } from './database.ts';

/** What a chat's log means for the next request. */
export class History {
  readonly messages: Message[] = [];
  /** Calls without a result, and whether each was let run. */
  readonly openCalls = new Map<string, { started: boolean }>();
  /** The hash of each file as the model last saw it. */
  readonly seen = new Map<string, string>();

  constructor(events: readonly StoredEvent[]) {
    for (const event of events) this.add(event);
  }

  add({ event, detail }: StoredEvent): void {
    switch (event.type) {
      case 'message':
        this.messages.push({ role: 'user', text: event.text });
        break;
      case 'reply':
        this.messages.push({ role: 'assistant', model: event.model, parts: event.parts });
        for (const part of event.parts) if (part.type === 'call') this.openCalls.set(part.id, { started: false });
        break;
      case 'decision':
        this.openCalls.set(event.callId, { started: event.outcome === 'allowed' || event.outcome === 'unasked' });
        break;
      case 'result':
        this.messages.push({
          role: 'tool',
          callId: event.callId,
          text: detail?.text ?? '',
          isError: event.status === 'error',
        });
        this.openCalls.delete(event.callId);
        if (detail?.seen) this.seen.set(detail.seen.path, detail.seen.hash);
        break;
      case 'end':
        break;
    }
  }
}
