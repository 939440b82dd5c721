import { messageOf } from '../../preload/contract/errors.ts';
import { counted } from '../../preload/contract/text.ts';
import { runSubagent } from '../tools/builtin/run-subagent.ts';
import type { Selection } from '../tools/selection.ts';
import type { ToolResult } from '../tools/tool.ts';
import { textOf } from './context/items.ts';
import { History } from './history.ts';
import type { RunCall } from './own-calls.ts';
import type { Scene } from './scene.ts';
import { stepsOf } from './steps.ts';
import { runTurn } from './turn.ts';

function withoutSubagents(selection: Selection): Selection {
  const tools = new Map(selection.tools);
  tools.delete(runSubagent.name);
  return { ...selection, tools, sent: selection.sent.filter((tool) => tool !== runSubagent) };
}

/** The chat as the subagent of one call sees it: the same gate, shell and log, but its own messages and reads. */
export function subagentScene(parent: Scene, callId: string): Scene {
  const { equipment } = parent;
  const history = (): History => parent.history().nested.get(callId) ?? new History([]);
  return {
    ...parent,
    parent,
    history,
    equipment: { ...equipment, context: { ...equipment.context, seen: (path) => history().files.hashOf(path) } },
    outfit: (brief) => {
      const outfit = parent.outfit(brief);
      return { ...outfit, selection: withoutSubagents(outfit.selection) };
    },
    append: (event, detail) => parent.append({ type: 'nested', parent: callId, event }, detail),
  };
}

/** Runs the agent loop on a task, and gives its last message. */
export async function runSubagentTurn(
  scene: Scene,
  prompt: string,
  signal: AbortSignal,
  runCall: RunCall,
): Promise<ToolResult> {
  scene.append({ type: 'message', text: prompt });
  try {
    const end = await runTurn({
      ...stepsOf(scene, signal, runCall),
      // What the user writes meanwhile is for the parent.
      hasWaitingMessages: () => false,
      admitMessages: async () => undefined,
    });
    if (end.reason === 'limit') throw new Error(`It reached its limit of ${counted(end.requests, 'request')}.`);
  } catch (error) {
    throw new Error(`The subagent gave no answer. ${messageOf(error)}\nIt may have done part of its work.`, {
      cause: error,
    });
  }
  const last = scene.history().items.at(-1);
  return { text: last?.kind === 'reply' ? textOf(last.message) : '' };
}
