import type { CallDecision, CallStatus } from '../../preload/contract/chat.ts';
import { messageOf } from '../../preload/contract/errors.ts';
import type { ToolCall } from '../../preload/contract/models.ts';
import { type ToolInput, toolInput } from '../../preload/contract/permissions.ts';
import { type ConsentHost, seekConsent } from './consent.ts';
import type { Run, Tool, ToolResult } from './tool.ts';

export interface CallHost extends ConsentHost {
  /** Throws the true reason if the tool is unknown or not enabled. */
  resolve: (name: string) => Tool;
  /** Must be durable when it returns: after a crash it is the only sign that the call may have run. */
  record: (decision: CallDecision) => void;
}

export type CallResult = ToolResult & { status: CallStatus };

export function interrupted(started: boolean, cause: string): CallResult {
  const text = started
    ? `Interrupted: ${cause} while this call was running. It may have done part of its work.`
    : `Interrupted: ${cause} before this call ran.`;
  return { status: 'interrupted', text };
}

const STOPPED = 'the user stopped the turn';

/** The one path of every call: validate, describe, decide, confirm, record, run. It never throws. */
export async function callTool(call: ToolCall, host: CallHost, run: Run): Promise<CallResult> {
  const notes: string[] = [];
  const withNotes = (result: CallResult): CallResult => ({ ...result, text: [...notes, result.text].join('\n\n') });
  let started = false;
  try {
    run.signal.throwIfAborted();
    const tool = host.resolve(call.name);
    const { input, unknown } = parseInput(call.input, tool);
    if (unknown.length > 0) notes.push(`${tool.name} has no parameter ${unknown.join(', ')}; it was ignored.`);

    const { prepared, decision, instead } = await seekConsent(call.id, tool, input, host);
    host.record(decision);
    if (decision.outcome === 'skipped') {
      const advice = instead
        ? `They said to do this instead: ${instead}`
        : 'Do not try it again; go on without it, or ask.';
      return {
        status: 'skipped',
        text: `The user skipped this call, so it did not run. ${advice}`,
        summary: { note: instead },
      };
    }
    if (decision.editedInput) notes.push(describeEdit(input, decision.editedInput));

    run.signal.throwIfAborted();
    started = true;
    return withNotes({ status: 'ok', ...(await prepared.run(run)) });
  } catch (error) {
    if (run.signal.aborted) return interrupted(started, STOPPED);
    const message = messageOf(error);
    return withNotes({
      status: 'error',
      text: `Error: ${message}`,
      summary: { note: message.split('\n', 1)[0]?.slice(0, 300) },
    });
  }
}

function parseInput(json: string, { parameters }: Tool): { input: ToolInput; unknown: string[] } {
  let given: ToolInput;
  try {
    given = toolInput.parse(JSON.parse(json));
  } catch (error) {
    throw new Error(
      `The arguments must be one JSON object. ${error instanceof SyntaxError ? error.message : ''}`.trim(),
      { cause: error },
    );
  }
  const isKnown = (name: string): boolean => parameters.some((parameter) => parameter.name === name);
  // Models write null for a parameter that they mean to leave out.
  const entries = Object.entries(given).filter(([, value]) => value !== null);
  return {
    input: Object.fromEntries(entries.filter(([name]) => isKnown(name))),
    unknown: entries.map(([name]) => name).filter((name) => !isKnown(name)),
  };
}

function describeEdit(before: ToolInput, after: ToolInput): string {
  const changed = Object.keys({ ...before, ...after }).filter((name) => before[name] !== after[name]);
  const values = changed.map((name) => `${name}: ${JSON.stringify(after[name]) ?? '(removed)'}`);
  return `The user edited this call before it ran. It ran with\n${values.join('\n')}`;
}
