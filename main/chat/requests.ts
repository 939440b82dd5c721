import type { ReplyPart, ToolCall } from '../../preload/contract/models.ts';
import { CALL_TOOL } from '../../preload/contract/tools.ts';
import { ModelError, type ModelRequest } from '../models/request.ts';
import type { Selection } from '../tools/selection.ts';
import { withToolNames } from './briefing.ts';
import { demandAnswer } from './endings.ts';
import { newCallId } from './own-calls.ts';
import type { Scene } from './scene.ts';
import { systemPrompt } from './system-prompt.ts';

/** Waits, visibly, for the servers whose tools are not known yet. */
export async function awaitTools(scene: Scene, signal: AbortSignal): Promise<void> {
  const { services, equipment, live } = scene;
  try {
    const missing = await services.toolSource.ready(equipment.context.root, signal, (names) => {
      live.set({ waitingFor: names });
    });
    signal.throwIfAborted();
    for (const sentence of missing) scene.notify(sentence);
  } finally {
    if (live.state.waitingFor.length > 0) live.set({ waitingFor: [] });
  }
}

/** Rows, terminals and outputs go by a call's id, which a model keeps unique only among the messages that it sees. */
function withOwnId(part: ReplyPart): ReplyPart {
  if (part.type !== 'call') return part;
  return { ...part, id: newCallId(), providerId: part.providerId ?? part.id };
}

/**
 * The first reply to a `#` reference must call a tool. Only a single tool that reads is named: before any other, the
 * model may need to look around.
 */
function demandOf(scene: Scene, { tools, sent }: Selection): ModelRequest['mustCall'] {
  const { names } = scene.outfit().catalog;
  const referenced = scene.history().dueReferences.flatMap((name) => names.one(name));
  const [first, ...others] = new Set(referenced.filter(({ name }) => tools.has(name)));
  if (!first?.readOnly || others.length > 0) return first && {};
  return { name: sent.includes(first) ? first.name : CALL_TOOL };
}

/** Asks the model, logs its reply and returns the calls in it. */
export async function requestReply(scene: Scene, selection: Selection, signal: AbortSignal): Promise<ToolCall[]> {
  const { live, append } = scene;
  const { root, shell } = scene.equipment.context;
  const { model, agent, lostAgent, catalog } = scene.outfit();
  const isSubagent = scene.parent !== undefined;
  const { restriction, excess } = selection;
  if (excess) throw new ModelError({ kind: 'too-many-tools', message: excess, nextStep: 'Turn some off, then retry.' });
  if (lostAgent !== undefined) {
    const message = `The file of the agent ${lostAgent} is gone, or cannot be read.`;
    throw new ModelError({ kind: 'rejected', message, nextStep: 'Mend it or choose another agent, then retry.' });
  }
  const role = agent && !isSubagent ? withToolNames(agent.body.trim(), catalog.names) : undefined;
  try {
    const reply = await scene.services.models.request({
      model,
      system: systemPrompt({ root, shell: shell.shell.name, restriction, isSubagent, role }),
      messages: scene.history().messages,
      tools: selection.sent,
      mustCall: demandOf(scene, selection),
      signal,
      onText: (type, text) => {
        if (!isSubagent) live.stream({ type, text });
      },
      onCallStart: (name) => live.set({ writingCall: name }),
      onNotice: (text) => {
        if (!signal.aborted) scene.notify(text);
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
