import type { CallSummary } from '../../preload/contract/chat.ts';
import type { ToolCall } from '../../preload/contract/models.ts';
import { type CallHost, callTool, interrupted } from '../tools/call.ts';
import { resolveTool, type Selection } from '../tools/selection.ts';
import type { CallResult, Tool } from '../tools/tool.ts';
import { answerDetail } from './activity/answers.ts';
import type { CommandRows } from './command-rows.ts';
import { labelOf, QUITTING } from './endings.ts';
import { OwnCalls, type RunCall } from './own-calls.ts';
import type { Scene } from './scene.ts';
import { ServerRequests } from './server-requests.ts';
import { runSubagentTurn, subagentScene } from './subagent.ts';

/** Runs the calls of a chat and its subagents, and logs exactly one result for each. */
export class Calls {
  readonly #scene: Scene;
  readonly #rows: CommandRows;
  #background = new AbortController();

  constructor(scene: Scene, rows: CommandRows) {
    this.#scene = scene;
    this.#rows = rows;
  }

  runner(signal: AbortSignal): RunCall {
    return (call, offered, scene, sooner) =>
      this.#run(call, offered, sooner ? AbortSignal.any([signal, sooner]) : signal, scene);
  }

  async #run(call: ToolCall, offered: Selection, signal: AbortSignal, scene: Scene): Promise<CallResult> {
    const { live, equipment, history, outfit, append } = scene;
    const { context, gate, secrets, outputs } = equipment;
    const resolve = (name: string, among: Selection): Tool =>
      resolveTool(name, among, () => scene.services.toolSource.absences(context.root));
    const host: CallHost = {
      context,
      gate,
      secrets,
      outputs,
      track: this.#scene.track,
      // A tool must have been enabled, and still be: the user may have switched to Ask meanwhile.
      resolve: (name) => resolve(resolve(name, offered).name, outfit().selection),
      oneAtATime: (job) => live.oneAtATime(job),
      ask: (question) => live.ask(question, signal),
      inquire: (inquiry) => live.inquire(inquiry, signal),
      record: (decision, judged) =>
        append({ type: 'decision', callId: call.id, ...decision }, answerDetail(decision.outcome, judged)),
      recordRuling: (ruling, judged) =>
        append({ type: 'ruling', callId: call.id, ...ruling }, answerDetail(ruling.outcome, judged)),
    };
    let sampled: CallSummary['sampled'];
    const result = await callTool(call, host, {
      callId: call.id,
      signal,
      background: this.#background.signal,
      onProgress: (progress) => this.#rows.showProgress({ ...progress, callId: call.id }),
      delegate: (prompt) => runSubagentTurn(subagentScene(this.#scene, call.id), prompt, signal, this.runner(signal)),
      serve: async (origin, job) => {
        const requests = new ServerRequests(scene, call.id, origin.name, signal);
        const nested = new OwnCalls(subagentScene(scene, call.id), this.runner(signal));
        try {
          return await job({ ...requests.handlers, ...nested.handlers });
        } finally {
          requests.close();
          await nested.close();
          if (requests.samples > 0) sampled = { by: origin.name, times: requests.samples };
        }
      },
    });
    await this.#rows.hideProgress(call.id);
    const cutByQuit = result.status === 'interrupted' && signal.reason === QUITTING;
    const started = history().openCalls.get(call.id)?.started ?? false;
    this.#log(scene, call.id, {
      ...result,
      ...(cutByQuit && interrupted(started, QUITTING.message)),
      summary: { ...result.summary, sampled },
    });
    if (result.summary?.running) this.#rows.awaitEnd(call.id);
    return result;
  }

  sendToBackground(): void {
    this.#background.abort();
    this.#background = new AbortController();
  }

  closeOpen(scene = this.#scene): void {
    for (const [callId, { started }] of scene.history().openCalls)
      this.#log(scene, callId, interrupted(started, 'Belay was closed or failed'));
  }

  #log(scene: Scene, callId: string, { status, summary = {}, ...detail }: CallResult): void {
    const { history, equipment, outfit, append } = scene;
    if (history().nested.has(callId)) this.closeOpen(subagentScene(scene, callId));
    const undecided = status === 'interrupted' ? history().openCalls.get(callId)?.undecided : undefined;
    const label = undecided && labelOf(undecided, equipment.context, outfit().catalog);
    const shows = detail.images?.length || detail.forUser?.length ? true : undefined;
    append({ type: 'result', callId, status, summary: { ...summary, label, shows } }, detail);
  }
}
