import { messageOf } from '../../preload/contract/errors.ts';
import type { ToolCall } from '../../preload/contract/models.ts';
import { counted } from '../../preload/contract/text.ts';
import { runSubagent } from '../tools/builtin/run-subagent.ts';
import type { Selection } from '../tools/catalog.ts';
import type { Tool, ToolResult } from '../tools/tool.ts';
import { History } from './history.ts';
import { requestReply } from './requests.ts';
import type { Scene } from './scene.ts';
import { runTurn } from './turn.ts';

const inheritable = (tools: readonly Tool[]): Tool[] => tools.filter((tool) => tool !== runSubagent);

/** The chat as the subagent of one call sees it: the same gate, shell and log, but its own messages and reads. */
export function subagentScene(parent: Scene, callId: string): Scene {
  const { equipment } = parent;
  const history = (): History => parent.history().nested.get(callId) ?? new History([]);
  return {
    ...parent,
    parent,
    history,
    equipment: { ...equipment, context: { ...equipment.context, seen: (path) => history().seen(path) } },
    selection: () => {
      const selection = parent.selection();
      return { ...selection, tools: inheritable(selection.tools), sent: inheritable(selection.sent) };
    },
    append: (event, detail) => parent.append({ type: 'nested', parent: callId, event }, detail),
  };
}

/** Runs the agent loop on a task, and gives its last message. */
export async function runSubagentTurn(
  scene: Scene,
  prompt: string,
  signal: AbortSignal,
  runCall: (call: ToolCall, offered: Selection) => Promise<void>,
): Promise<ToolResult> {
  scene.append({ type: 'message', text: prompt });
  let offered: Selection;
  try {
    const end = await runTurn({
      signal,
      maxRequests: scene.equipment.context.settings()['chat.agent.maxRequests'].value,
      // What the user writes meanwhile is for the parent.
      hasWaitingMessages: () => false,
      admitMessages: () => undefined,
      request: () => requestReply(scene, (offered = scene.selection()), signal),
      onlyReads: ({ name }) => offered.tools.some((tool) => tool.name === name && tool.readOnly),
      call: (call) => runCall(call, offered),
    });
    if (end.reason === 'limit') throw new Error(`It reached its limit of ${counted(end.requests, 'request')}.`);
  } catch (error) {
    throw new Error(`The subagent gave no answer. ${messageOf(error)}\nIt may have done part of its work.`, {
      cause: error,
    });
  }
  const last = scene.history().messages.at(-1);
  const parts = last?.role === 'assistant' ? last.parts : [];
  return { text: parts.flatMap((part) => (part.type === 'text' ? part.text : [])).join('\n\n') };
}
