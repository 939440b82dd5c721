import type { CallDecision, CallStatus } from '../../preload/contract/chat.ts';
import { messageOf } from '../../preload/contract/errors.ts';
import type { ToolCall } from '../../preload/contract/models.ts';
import { type ToolInput, toolInput } from '../../preload/contract/permissions.ts';
import type { Secret } from '../workspace/env-files.ts';
import { type ConsentHost, seekConsent } from './consent.ts';
import { maskResult } from './masks.ts';
import type { Run, Tool, ToolResult } from './tool.ts';

export interface CallHost extends ConsentHost {
  /** Throws the true reason if the tool is unknown or not enabled. */
  resolve: (name: string) => Tool;
  /** Must be durable when it returns: after a crash it is the only sign that the call may have run. */
  record: (decision: CallDecision) => void;
  secrets: () => Promise<Secret[]>;
}

export type CallResult = ToolResult & { status: CallStatus };

export function interrupted(started: boolean, cause: string): CallResult {
  const text = started
    ? `Interrupted: ${cause} while this call was running. It may have done part of its work.`
    : `Interrupted: ${cause} before this call ran.`;
  return { status: 'interrupted', text };
}

const STOPPED = 'the user stopped the turn';

/** The one path of every call: validate, describe, decide, confirm, record, run, mask. It never throws. */
export async function callTool(call: ToolCall, host: CallHost, run: Run): Promise<CallResult> {
  const notes: string[] = [];
  let readable: string[] = [];
  let started = false;
  let result: CallResult;
  try {
    run.signal.throwIfAborted();
    const tool = host.resolve(call.name);
    const { input, unknown } = parseInput(call.input, tool);
    if (unknown.length > 0) notes.push(`${tool.name} has no parameter ${unknown.join(', ')}; it was ignored.`);

    const consent = await seekConsent(run, tool, input, host);
    const { prepared, decision } = consent;
    // The tool may have been turned off while the card waited.
    if (decision.outcome === 'allowed' || decision.outcome === 'unasked') host.resolve(call.name);
    host.record(decision);
    if (decision.outcome === 'skipped') {
      result = skipped(consent.instead);
    } else {
      run.signal.throwIfAborted();
      if (decision.editedInput) notes.push(describeEdit(input, decision.editedInput));
      [started, readable] = [true, consent.readable];
      result = { status: 'ok', ...(await prepared.run(run)) };
    }
  } catch (error) {
    result = run.signal.aborted ? interrupted(started, STOPPED) : failed(messageOf(error));
  }
  return maskResult({ ...result, text: [...notes, result.text].join('\n\n') }, await host.secrets(), readable);
}

function skipped(instead: string | undefined): CallResult {
  const advice = instead
    ? `They said to do this instead: ${instead}`
    : 'Do not try it again; go on without it, or ask.';
  const text = `The user skipped this call, so it did not run. ${advice}`;
  return { status: 'skipped', text, summary: { note: instead } };
}

function failed(message: string): CallResult {
  return { status: 'error', text: `Error: ${message}`, summary: { note: message.split('\n', 1)[0]?.slice(0, 300) } };
}

function parseInput(json: string, { parameters }: Tool): { input: ToolInput; unknown: string[] } {
  let given: ToolInput;
  try {
    given = toolInput.parse(JSON.parse(json.trim() || '{}'));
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
