import type { CallLabel, TurnEnd } from '../../preload/contract/chat.ts';
import { messageOf } from '../../preload/contract/errors.ts';
import type { ReplyPart, ToolCall } from '../../preload/contract/models.ts';
import { toolInput } from '../../preload/contract/permissions.ts';
import { ModelError } from '../models/request.ts';
import type { Catalog } from '../tools/catalog.ts';
import type { ToolContext } from '../tools/tool.ts';

/** The reason with which a turn is aborted when the app quits. */
export const QUITTING = new DOMException('Belay was closed', 'AbortError');

/** How a turn ends that has thrown. */
export function endAfter(error: unknown, signal: AbortSignal): TurnEnd {
  if (signal.aborted) return { reason: signal.reason === QUITTING ? 'interrupted' : 'stopped' };
  if (error instanceof ModelError) return { reason: 'failed', failure: error.failure };
  const nextStep = 'Check that the disk has room, then retry.';
  return { reason: 'failed', failure: { kind: 'rejected', message: messageOf(error), nextStep } };
}

/** A turn that ended on a reply with nothing to read would look as if it had hung. */
export function demandAnswer(parts: readonly ReplyPart[]): void {
  const said = parts.filter((part) => part.type === 'call' || part.text.trim());
  if (said.some(({ type }) => type !== 'reasoning')) return;
  const message = said.length > 0 ? 'The model reasoned, but gave no answer.' : 'The model sent an empty reply.';
  throw new ModelError({ kind: 'empty', message, nextStep: 'Retry, or choose another model.' });
}

/** A call that never got a decision, in the user's words. An invalid one has none. */
export function labelOf({ name, input }: ToolCall, context: ToolContext, { tools }: Catalog): CallLabel | undefined {
  try {
    const tool = tools.find((candidate) => candidate.name === name);
    return tool?.prepare(toolInput.parse(JSON.parse(input)), context).label;
  } catch {
    return undefined;
  }
}
