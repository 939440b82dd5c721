import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { CallDecision } from '../../preload/contract/chat.ts';
import { messageOf } from '../../preload/contract/errors.ts';
import type { ToolCall } from '../../preload/contract/models.ts';
import { type ToolInput, toolInput } from '../../preload/contract/permissions.ts';
import type { Call } from '../approvals/decide.ts';
import type { Secret } from '../workspace/env-files.ts';
import { type Consent, type ConsentHost, seekConsent } from './consent.ts';
import { furtherConsent } from './further-consent.ts';
import { cutText, keepRest, MAX_KEPT } from './long-result.ts';
import { maskResult } from './masks.ts';
import { maskOutputFile } from './output-file.ts';
import { type ReviewHost, reviewResponse } from './response-review.ts';
import { type CallResult, firstLine, namesOf, type PreparedCall, type Run, type Tool } from './tool.ts';

export interface CallHost extends ConsentHost, ReviewHost {
  /** The folder for what is too long for a result. */
  outputs: string;
  /** Throws the true reason if the tool is unknown or not enabled. */
  resolve: (name: string) => Tool;
  /** Must be durable when it returns: after a crash it is the only sign that the call may have run. */
  record: (decision: CallDecision, judged?: Call) => void;
  secrets: () => Promise<Secret[]>;
  /** Runs the call so that what it changes can be undone. */
  track: <Result>(facts: Consent['facts'], run: Run, work: () => Promise<Result>) => Promise<Result>;
}

export function interrupted(started: boolean, cause: string): CallResult {
  const text = started
    ? `Interrupted: ${cause} while this call was running. It may have done part of its work.`
    : `Interrupted: ${cause} before this call ran.`;
  return { status: 'interrupted', text };
}

const STOPPED = 'the user stopped the turn';
/** Room for a secret that straddles the end of what is kept. */
const MARGIN = 10_000;

interface Started {
  tool: Tool;
  prepared: PreparedCall;
}

/** The one path of every call: validate, describe, decide, confirm, record, run, mask, review. It never throws. */
export async function callTool(call: ToolCall, host: CallHost, run: Run): Promise<CallResult> {
  const notes: string[] = [];
  let readable: string[] = [];
  let started: Started | undefined;
  let result: CallResult;
  try {
    run.signal.throwIfAborted();
    const tool = host.resolve(call.name);
    const { input, unknown } = parseInput(call.input, tool);
    if (unknown.length > 0) notes.push(`${tool.name} has no parameter ${unknown.join(', ')}; it was ignored.`);

    const consent = await seekConsent(run, tool, input, host);
    const { prepared, decision } = consent;
    // The tool may have been turned off, or replaced, while the card waited.
    if (decision.outcome === 'allowed' || decision.outcome === 'unasked') demandSame(tool, host.resolve(call.name));
    host.record(decision, { toolNames: namesOf(tool), facts: consent.facts });
    if (decision.outcome === 'skipped') {
      result = skipped(consent.instead);
    } else {
      run.signal.throwIfAborted();
      if (decision.editedInput) notes.push(describeEdit(input, decision.editedInput));
      result = await host.track(consent.facts, run, async (): Promise<CallResult> => {
        [started, readable] = [{ tool, prepared }, consent.readable];
        return {
          status: 'ok',
          ...(await prepared.run({
            ...run,
            runs: decision.verdict.runs,
            permit: furtherConsent(run, tool, decision, host),
          })),
        };
      });
    }
  } catch (error) {
    result = run.signal.aborted ? interrupted(started !== undefined, STOPPED) : failed(messageOf(error));
    // These words are Belay's own, so there is no response to review.
    if (run.signal.aborted) started = undefined;
  }
  const text = [...notes, result.text.slice(0, MAX_KEPT + MARGIN)].join('\n\n');
  const secrets = await host.secrets();
  const masked = maskResult({ ...result, text }, secrets, readable);
  await maskOutputFile(result, secrets, readable);
  if (!started) return masked;
  return deliver(masked, started, host, run).catch((error: unknown) =>
    failed(`The call ran, but its response could not be passed on: ${messageOf(error)}`),
  );
}

/** Cuts a result and has it reviewed. Until it has passed, it is in memory only. */
async function deliver(
  { hidden, ...whole }: CallResult,
  { tool, prepared }: Started,
  host: CallHost,
  run: Run,
): Promise<CallResult> {
  const cut = cutText(whole.text, prepared.cutAt ?? Infinity, join(host.outputs, `${run.callId}.txt`));
  const effects = prepared.responseEffects?.() ?? [];
  const hosts = new Set(effects.flatMap((effect) => (effect.kind === 'fetch' ? new URL(effect.subject).host : [])));
  const response = {
    from: [...hosts].join(', ') || prepared.label.subject,
    toolNames: namesOf(tool),
    effects,
    result: cut ? { ...whole, text: cut.text } : whole,
    rest: cut?.rest,
    hidden,
  };
  const reviewed = await reviewResponse(response, host, run.signal);
  if (!cut || !reviewed.whole) return reviewed.result;
  await keepRest(cut);
  return { ...reviewed.result, outputFile: cut.file };
}

function demandSame({ name, external: before }: Tool, { external: now }: Tool): void {
  if (before?.origin.id !== now?.origin.id || before?.definition() !== now?.definition())
    throw new Error(`${name} changed while the user was asked, so it did not run. Call it again if it still fits.`);
}

function skipped(instead: string | undefined): CallResult {
  const advice = instead
    ? `They said to do this instead: ${instead}`
    : 'Do not try it again; go on without it, or ask.';
  const text = `The user skipped this call, so it did not run. ${advice}`;
  return { status: 'skipped', text, summary: { note: instead } };
}

function failed(message: string): CallResult {
  return { status: 'error', text: `Error: ${message}`, summary: { note: firstLine(message) } };
}

function parseInput(json: string, { parameters, external }: Tool): { input: ToolInput; unknown: string[] } {
  let given: ToolInput;
  try {
    given = toolInput.parse(JSON.parse(json.trim() || '{}'));
  } catch (error) {
    throw new Error(
      `The arguments must be one JSON object. ${error instanceof SyntaxError ? error.message : ''}`.trim(),
      { cause: error },
    );
  }
  if (external) return { input: given, unknown: [] };
  const isKnown = (name: string): boolean => parameters().some((parameter) => parameter.name === name);
  // Models write null for a parameter that they mean to leave out.
  const entries = Object.entries(given).filter(([, value]) => value !== null);
  return {
    input: Object.fromEntries(entries.filter(([name]) => isKnown(name))),
    unknown: entries.map(([name]) => name).filter((name) => !isKnown(name)),
  };
}

function describeEdit(before: ToolInput, after: ToolInput): string {
  const changed = Object.keys({ ...before, ...after }).filter((name) => !isDeepStrictEqual(before[name], after[name]));
  const values = changed.map((name) => `${name}: ${JSON.stringify(after[name]) ?? '(removed)'}`);
  return `The user edited this call before it ran. It ran with\n${values.join('\n')}`;
}
