import { realCall } from '../../preload/contract/tools.ts';
import type { Selection } from '../tools/selection.ts';
import { guide } from './guidance.ts';
import { callOf, type RunCall } from './own-calls.ts';
import { askParticipant } from './participant.ts';
import { requestReply } from './requests.ts';
import type { Scene } from './scene.ts';
import type { Turn } from './turn.ts';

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
      if (scene.history().brief?.byHand) return [];
      if (await askParticipant(scene, signal, runCall)) return [];
      await guide(scene);
      return (await requestReply(scene, (offered = scene.selection()), signal)).map(realCall);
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
  const own = { ...scene, selection: (): Selection => scene.outfit(brief).selection };
  scene.append({ type: 'reply', model: '', parts });
  for (const call of parts) await runCall(call, own.selection(), own);
}
