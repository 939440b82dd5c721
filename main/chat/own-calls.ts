import type { Content } from '../../preload/contract/content.ts';
import type { ToolCall } from '../../preload/contract/models.ts';
import type { ToolInput } from '../../preload/contract/permissions.ts';
import { CALL_TOOL } from '../../preload/contract/tools.ts';
import { newCallId } from '../models/call-id.ts';
import type { ExternalRun } from '../tools/external.ts';
import type { Selection } from '../tools/selection.ts';
import type { CallResult } from '../tools/tool.ts';
import { SEARCH_TOOLS } from '../tools/virtual.ts';
import type { Scene } from './scene.ts';

/** Logs exactly one result for a call. `sooner` can stop it before its turn is stopped. */
export type RunCall = (call: ToolCall, offered: Selection, scene: Scene, sooner?: AbortSignal) => Promise<CallResult>;

/** Tools that call each other must come to an end. */
const MAX_DEPTH = 5;

export function callOf(call: Pick<ToolCall, 'name' | 'input'>): ToolCall {
  return { type: 'call', id: newCallId(), ...call };
}

const depthOf = ({ parent }: Scene): number => (parent ? depthOf(parent) + 1 : 0);

/** The calls that an extension makes during one call of its tool, or one request to its participant. One runs at a time. */
export class OwnCalls {
  readonly handlers: Pick<ExternalRun, 'tools' | 'invoke' | 'waitFor'> = {
    waitFor: (answer) => void this.#scene.live.waitFor(answer),
    tools: () =>
      [...this.#scene.outfit().selection.tools.values()]
        .filter(({ name }) => name !== CALL_TOOL && name !== SEARCH_TOOLS)
        .map(({ name, description, inputSchema, external }) => ({
          name,
          description,
          inputSchema,
          tags: external?.tags ?? [],
        })),
    invoke: (name, input, signal) => {
      const result = this.#last.then(() => this.#invoke(name, input, signal));
      this.#last = result.catch(() => undefined);
      return result;
    },
  };
  readonly #scene: Scene;
  readonly #runCall: RunCall;
  readonly #end = new AbortController();
  #last: Promise<unknown> = Promise.resolve();

  constructor(scene: Scene, runCall: RunCall) {
    this.#scene = scene;
    this.#runCall = runCall;
  }

  /** Stops what the extension has not waited for. */
  async close(): Promise<void> {
    this.#end.abort('ended');
    await this.#last;
  }

  async #invoke(name: string, input: ToolInput, own: AbortSignal): Promise<Content[]> {
    const [scene, signal] = [this.#scene, AbortSignal.any([own, this.#end.signal])];
    signal.throwIfAborted();
    if (depthOf(scene) > MAX_DEPTH) throw new Error(`Tools can call each other only ${MAX_DEPTH} deep.`);
    const call = callOf({ name, input: JSON.stringify(input) });
    scene.append({ type: 'reply', model: '', parts: [call] });
    const { status, text, images = [] } = await this.#runCall(call, scene.outfit().selection, scene, signal);
    if (status !== 'ok') throw new Error(text.replace(/^Error: /, ''));
    return [{ type: 'text', text }, ...images];
  }
}
