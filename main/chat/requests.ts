import type { LiveState } from '../../preload/contract/chat.ts';
import type { ReplyPart, ToolCall } from '../../preload/contract/models.ts';
import { CALL_TOOL } from '../../preload/contract/tools.ts';
import { newCallId } from '../models/call-id.ts';
import { ModelError, type ModelRequest } from '../models/request.ts';
import type { Selection } from '../tools/selection.ts';
import { withToolNames } from './briefing.ts';
import { textOf } from './context/items.ts';
import { type Frame, isTooLong, Room } from './context/room.ts';
import { demandAnswer } from './endings.ts';
import { guide, remark } from './guidance.ts';
import type { Outfit } from './outfit.ts';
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
function demandOf(scene: Scene, { catalog: { names }, selection: { tools, sent } }: Outfit): ModelRequest['mustCall'] {
  const referenced = scene.history().dueReferences.flatMap((name) => names.one(name));
  const [first, ...others] = new Set(referenced.filter(({ name }) => tools.has(name)));
  if (!first?.readOnly || others.length > 0) return first && {};
  return { name: sent.includes(first) ? first.name : CALL_TOOL };
}

/** What a request holds besides its messages. */
function frameOf(scene: Scene, { model, agent, lostAgent, catalog, selection }: Outfit): Frame {
  const { root, shell } = scene.equipment.context;
  const { restriction, excess, sent } = selection;
  const isSubagent = scene.parent !== undefined;
  if (excess) throw new ModelError({ kind: 'too-many-tools', message: excess, nextStep: 'Turn some off, then retry.' });
  if (lostAgent !== undefined) {
    const message = `The file of the agent ${lostAgent} is gone, or cannot be read.`;
    throw new ModelError({ kind: 'rejected', message, nextStep: 'Mend it or choose another agent, then retry.' });
  }
  const role = agent && !isSubagent ? withToolNames(agent.body.trim(), catalog.names) : undefined;
  return { model, system: systemPrompt({ root, shell: shell.shell.name, restriction, isSubagent, role }), tools: sent };
}

/** Does what `/compact` asks for. */
export async function compactOnDemand(scene: Scene, wish: string, signal: AbortSignal): Promise<void> {
  await scene.services.models.learnContextSize(scene.outfit().model, signal);
  await new Room(scene, frameOf(scene, scene.outfit()), signal).compact(wish);
}

/** Asks the model within its context, logs its reply and returns the calls in it, with the tools that were on offer. */
export async function requestReply(
  scene: Scene,
  signal: AbortSignal,
): Promise<{ calls: ToolCall[]; offered: Selection }> {
  await scene.services.models.learnContextSize(scene.outfit().model, signal);
  let mayCompact = true;
  for (let attempt = 1; ; attempt++) {
    await guide(scene);
    const outfit = scene.outfit();
    const frame = frameOf(scene, outfit);
    const room = new Room(scene, frame, signal);
    // A summary takes the instructions away, and time in which the user may choose another model.
    const compacted = mayCompact && (await room.make());
    mayCompact = false;
    if (compacted) continue;
    // Newer models refuse to complete half a reply. Logged, the word stays in its place in later requests.
    const last = scene.history().items.at(-1)?.message;
    if (last?.role === 'assistant' && textOf(last).trim()) remark(scene, 'Continue.');
    try {
      return {
        calls: await ask(scene, { ...frame, mustCall: demandOf(scene, outfit), signal }, room),
        offered: outfit.selection,
      };
    } catch (error) {
      if (!isTooLong(error) || signal.aborted) throw error;
      await room.recover(error, attempt);
    }
  }
}

async function ask(
  scene: Scene,
  request: Frame & Pick<ModelRequest, 'mustCall' | 'signal'>,
  room: Room,
): Promise<ToolCall[]> {
  const { live, append } = scene;
  const { model, signal } = request;
  const { items, isCompacted } = scene.history();
  const isSubagent = scene.parent !== undefined;
  let shown: LiveState['status'] = null;
  try {
    const reply = await scene.services.models.request({
      ...request,
      messages: items.map(({ message }) => message),
      onText: (type, text) => {
        if (!isSubagent) live.stream({ type, text });
      },
      onStatus: (message) => live.set({ status: (shown = message ? { callId: '', message } : null) }),
      onCallStart: (name) => live.set({ writingCall: name }),
      onNotice: (text) => {
        if (!signal.aborted) scene.notify(text);
      },
      onRetry: (retry) => {
        live.discardDraft();
        if (retry) live.set({ retry });
      },
    });
    const parts = isSubagent || isCompacted ? reply.parts.map(withOwnId) : reply.parts;
    room.spend(reply.usage);
    append({ type: 'reply', model, ...reply, parts, gauge: room.gauge() });
    if (isSubagent || live.state.queued.length === 0) demandAnswer(parts);
    return parts.filter((part) => part.type === 'call');
  } catch (error) {
    // What the user has read before pressing Stop stays in the chat.
    if (signal.aborted && live.draft.length > 0) append({ type: 'reply', model, parts: live.draft });
    throw error;
  } finally {
    live.discardDraft();
    if (shown) live.set({ status: null });
  }
}
