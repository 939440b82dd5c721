import { realCall } from '../../preload/contract/tools.ts';
import { ModelError } from '../models/request.ts';
import type { Selection } from '../tools/selection.ts';
import { STOP_AT, WARN_AT } from './context/repeats.ts';
import { remark } from './guidance.ts';
import { callOf, type RunCall } from './own-calls.ts';
import { askParticipant } from './participant.ts';
import { compactOnDemand, requestReply } from './requests.ts';
import type { Scene } from './scene.ts';
import type { Turn } from './turn.ts';

/** Warns a model that repeats one failing call, and then ends its turn. */
function checkRepeats(scene: Scene): void {
  const { name = '', times = 0 } = scene.history().repeats.take() ?? {};
  const fact = `made the same failing call to ${name.slice(0, 64)} ${times} times`;
  if (times >= STOP_AT) {
    const nextStep = 'Tell it what to do instead, or choose another model.';
    throw new ModelError({ kind: 'rejected', message: `The model was stopped, because it ${fact}.`, nextStep });
  }
  if (times !== WARN_AT) return;
  scene.append({ type: 'notice', text: `The model has ${fact}, and was told to try another way.` });
  remark(
    scene,
    `[The same call has now failed ${times} times. Do not repeat it: try another way, or tell the user what is in the way. After ${STOP_AT} failures you are stopped.]`,
  );
}

/** The steps of a turn that a chat and its subagents have in common. */
export function stepsOf(
  scene: Scene,
  signal: AbortSignal,
  runCall: RunCall,
): Omit<Turn, 'hasWaitingMessages' | 'admitMessages'> {
  let offered: Selection;
  return {
    signal,
    maxRequests: scene.equipment.context.settings()['chat.agent.maxRequests'].value,
    request: async () => {
      const { dueCompaction } = scene.history();
      if (dueCompaction !== undefined) await compactOnDemand(scene, dueCompaction, signal);
      if (scene.history().onlyCompacts || scene.history().brief?.byHand) return [];
      if (await askParticipant(scene, signal, runCall)) return [];
      checkRepeats(scene);
      const reply = await requestReply(scene, signal);
      offered = reply.offered;
      return reply.calls.map(realCall);
    },
    onlyReads: ({ name }) => offered.tools.get(name)?.readOnly ?? false,
    call: (call) => runCall(call, offered, scene),
  };
}

/** Makes the calls that the last messages ask for. The user wants them, so no tick and no agent stands in their way. */
export async function makeDueCalls(scene: Scene, runCall: RunCall): Promise<void> {
  const parts = scene.history().dueCalls.map(callOf);
  if (parts.length === 0) return;
  const brief = { agent: 'agent', tools: parts.map(({ name }) => name) };
  const own: Scene = {
    ...scene,
    outfit: (given) => ({ ...scene.outfit(given), selection: scene.outfit(brief).selection }),
  };
  scene.append({ type: 'reply', model: '', parts });
  for (const call of parts) await runCall(call, own.outfit().selection, own);
}
