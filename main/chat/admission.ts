import type { QueuedMessage } from '../../preload/contract/chat.ts';
import { compactionWish } from '../../preload/contract/context.ts';
import { briefingOf, needsServers } from './briefing.ts';
import type { RunCall } from './own-calls.ts';
import { addresseeOf } from './participant.ts';
import { awaitTools } from './requests.ts';
import type { Scene } from './scene.ts';
import { makeDueCalls } from './steps.ts';

interface Queue {
  chatId: string;
  /** Reads the user's prompt and agent files again. */
  refresh: () => Promise<void>;
  show: () => void;
}

function admit(scene: Scene, { chatId, show }: Queue, { id, text, attachments, brief: given }: QueuedMessage): void {
  const { database } = scene.services;
  const compacts = compactionWish(text) === undefined ? undefined : true;
  const { brief, expanded = '', notices } = given || compacts ? { brief: given, notices: [] } : briefingOf(text, scene);
  database.transaction(() => {
    database.dequeue(chatId, id);
    const names = attachments?.map(({ name, source }) => ({ name, source }));
    const detail = attachments || expanded ? { text: expanded, attachments } : undefined;
    scene.append({ type: 'message', text, attachments: names, brief, compacts }, detail);
    for (const notice of notices) scene.append({ type: 'notice', text: notice });
  });
  show();
}

/** For one turn: moves the messages that wait into the log, and does what must come before the next request. */
export function admission(scene: Scene, queue: Queue, signal: AbortSignal, runCall: RunCall): () => Promise<void> {
  const { live } = scene;
  let isFirst = true;
  let waiting: Promise<void> | undefined;
  const servers = (): Promise<void> => (waiting ??= awaitTools(scene, signal));
  return async () => {
    if (!isFirst && live.state.queued.length > 0) await queue.refresh();
    isFirst = false;
    if (live.state.queued.some(({ text }) => needsServers(text, scene))) await servers();
    // A message to a participant is a request by itself.
    const { queued } = live.state;
    const addressed = queued.findIndex(({ text }) => addresseeOf(text, scene));
    for (const message of addressed < 0 ? queued : queued.slice(0, addressed || 1)) admit(scene, queue, message);
    await makeDueCalls(scene, runCall);
    if (!waiting && !scene.history().brief?.byHand && !scene.outfit().selection.restriction) await servers();
  };
}
