import type { DatabaseSync } from 'node:sqlite';
import type { CallDetail, CallStatus, ChatEvent } from '../../../preload/contract/chat.ts';
import type { Attachment, Image } from '../../../preload/contract/content.ts';
import { splitContent } from '../../../preload/contract/images.ts';
import { realCall } from '../../../preload/contract/tools.ts';
import { isSecretFile } from '../../workspace/secret-files.ts';
import { CURRENT } from '../database.ts';

const LEFT_OUT = '[Left out: the content of a secret file.]';

type Hide = (text: string) => string;
type Attached = { name: string; source: string; text: string; images: Image[] };

/** What an export holds. A change here needs a new version of the JSON format. */
export type Entry = { time: string } & (
  | { type: 'message'; text: string; attachments: Attached[] }
  | { type: 'reply' | 'reasoning'; model: string; text: string }
  | { type: 'call'; id: string; tool: string; input: string; status: CallStatus; text: string; images: Image[] }
  | { type: 'notice'; text: string }
);

function attached({ name, source, content, secret }: Attachment, hide: Hide): Attached {
  const { text, images } = secret ? { text: LEFT_OUT, images: [] } : splitContent(content);
  return { name: hide(name), source: hide(source), text: hide(text), images };
}

/** A chat as it now stands, with every text passed through `hide`. A call comes when it has ended. */
export function* entriesOf(database: DatabaseSync, chatId: string, hide: Hide): Generator<Entry> {
  const select = database.prepare(`SELECT time, event, detail FROM events WHERE chat = ? AND ${CURRENT} ORDER BY seq`);
  const calls = new Map<string, { name: string; input: string; secret?: boolean }>();
  for (const row of select.iterate(chatId)) {
    const event = JSON.parse(String(row.event)) as ChatEvent;
    const detail = JSON.parse(String(row.detail ?? '{}')) as Partial<CallDetail>;
    const time = new Date(Number(row.time)).toISOString();
    const call = 'callId' in event ? calls.get(event.callId) : undefined;
    if (event.type === 'message') {
      const attachments = (detail.attachments ?? []).map((each) => attached(each, hide));
      yield { type: 'message', time, text: hide(event.text), attachments };
    } else if (event.type === 'reply') {
      for (const part of event.parts) {
        if (part.type === 'call') calls.set(part.id, realCall(part));
        else if (part.text.trim())
          yield { type: part.type === 'text' ? 'reply' : 'reasoning', time, model: event.model, text: hide(part.text) };
      }
    } else if (event.type === 'decision' && call) {
      if (event.editedInput) call.input = JSON.stringify(event.editedInput);
      call.secret = isSecretFile(event.label.file?.path ?? '');
    } else if (event.type === 'result' && call) {
      const { callId: id, status } = event;
      const input = call.secret ? LEFT_OUT : hide(call.input);
      const { text = '', images = [] } = call.secret ? { text: LEFT_OUT } : detail;
      calls.delete(id);
      yield { type: 'call', time, id, tool: hide(call.name), input, status, text: hide(text), images };
    } else if (event.type === 'notice') yield { type: 'notice', time, text: hide(event.text) };
    else if (event.type === 'end' && event.reason !== 'done') {
      const text = event.reason === 'failed' ? `The turn failed: ${event.failure.message}` : 'The turn was stopped.';
      yield { type: 'notice', time, text: hide(text) };
    }
  }
}
