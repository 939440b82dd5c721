import { randomUUID } from 'node:crypto';
import type { ReplyPart, ToolCall } from '../../preload/contract/models.ts';
import type { Selection } from '../tools/catalog.ts';
import { demandAnswer } from './endings.ts';
import type { Scene } from './scene.ts';
import { systemPrompt } from './system-prompt.ts';

/** Each sentence is logged once in a chat, however many requests it holds for. */
function notify(scene: Scene, text: string): void {
  const { history, append } = scene.parent ?? scene;
  if (!history().notices.has(text)) append({ type: 'notice', text });
}

/** Waits, visibly, for the servers whose tools are not known yet. */
export async function awaitTools(scene: Scene, signal: AbortSignal): Promise<void> {
  const { services, equipment, live } = scene;
  try {
    const missing = await services.toolSource.ready(equipment.context.root, signal, (names) => {
      live.set({ waitingFor: names });
    });
    signal.throwIfAborted();
    for (const sentence of missing) notify(scene, sentence);
  } finally {
    if (live.state.waitingFor.length > 0) live.set({ waitingFor: [] });
  }
}

/** Rows, terminals and outputs go by a call's id, which a model keeps unique only among the messages that it sees. */
function withOwnId(part: ReplyPart): ReplyPart {
  if (part.type !== 'call') return part;
  return { ...part, id: `call_${randomUUID().replaceAll('-', '')}`, providerId: part.providerId ?? part.id };
}

/** Asks the model, logs its reply and returns the calls in it. */
export async function requestReply(scene: Scene, selection: Selection, signal: AbortSignal): Promise<ToolCall[]> {
  const { live, append } = scene;
  const { root, shell } = scene.equipment.context;
  const model = scene.model();
  const isSubagent = scene.parent !== undefined;
  if (selection.overflow) notify(scene, selection.overflow);
  try {
    const reply = await scene.services.models.request({
      model,
      system: systemPrompt({ root, shell: shell.shell.name, restriction: selection.restriction, isSubagent }),
      messages: scene.history().messages,
      tools: selection.sent,
      signal,
      onText: (type, text) => {
        if (!isSubagent) live.stream({ type, text });
      },
      onCallStart: (name) => live.set({ writingCall: name }),
      onNotice: (text) => {
        if (!signal.aborted) notify(scene, text);
      },
      onRetry: (retry) => {
        live.discardDraft();
        if (retry) live.set({ retry });
      },
    });
    const parts = isSubagent ? reply.parts.map(withOwnId) : reply.parts;
    append({ type: 'reply', model, ...reply, parts });
    if (isSubagent || live.state.queued.length === 0) demandAnswer(parts);
    return parts.filter((part) => part.type === 'call');
  } catch (error) {
    // What the user has read before pressing Stop stays in the chat.
    if (signal.aborted && live.draft.length > 0) append({ type: 'reply', model, parts: live.draft });
    throw error;
  } finally {
    live.discardDraft();
  }
}
