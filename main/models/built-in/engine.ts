import { type ChildProcess, fork } from 'node:child_process';
import { existsSync } from 'node:fs';
import { findPackageJSON } from 'node:module';
import { basename } from 'node:path';
import type { LanguageModelV4StreamPart } from '@ai-sdk/provider';
import type { ModelFailure, ModelTraits } from '../../../preload/contract/models.ts';
import { ModelError } from '../request.ts';
import { statusPart } from '../stream-parts.ts';
import type { FromEngine, Job, Load, ToEngine } from './protocol.ts';

const IDLE = 10 * 60_000;
/** The library notices Stop only between tokens, and reading a long prompt can take minutes. */
const STOP_GRACE = 2000;
const MAX_LOG = 400;

export const NOT_INSTALLED =
  'This copy of Belay was installed without node-llama-cpp, which runs models on this computer. npm leaves it out, ' +
  'without a word, if it fails to install. To get it, install Belay again, or run npm ci in a checkout.';

interface Running {
  identity: string;
  file: string;
  child: ChildProcess;
  isLoaded: boolean;
  log: string;
}

function stopped(how: string, log: string): ModelFailure {
  return {
    kind: 'dropped',
    message: `The process that runs the model ended (${how}). ${log.trim()}`.trim(),
    nextStep: 'It may have run out of memory. Close other programs and retry, or choose a smaller model.',
  };
}

/** Runs one GGUF model at a time in a process of its own, which starts on first use and ends when idle. */
export class Engine {
  readonly #script: string;
  readonly #traits = new Map<string, ModelTraits>();
  #running: Running | undefined;
  #queue: Promise<void> = Promise.resolve();
  #idle: NodeJS.Timeout | undefined;

  constructor(script: string) {
    this.#script = script;
  }

  get isInstalled(): boolean {
    try {
      return findPackageJSON('node-llama-cpp', this.#script) !== undefined;
    } catch {
      return false;
    }
  }

  /** Known once the model has been loaded. */
  traitsOf(load: Load): ModelTraits | undefined {
    return this.#traits.get(JSON.stringify(load));
  }

  /** Jobs take turns. */
  stream(load: Load, job: Job, signal: AbortSignal | undefined): ReadableStream<LanguageModelV4StreamPart> {
    const cancel = new AbortController();
    const ended = AbortSignal.any(signal ? [signal, cancel.signal] : [cancel.signal]);
    return new ReadableStream({
      start: (controller) => {
        const emit = (part: LanguageModelV4StreamPart): void => {
          if (!ended.aborted) controller.enqueue(part);
        };
        this.#queue = this.#queue
          .then(() => this.#run(load, job, ended, emit))
          .then(() => controller.close())
          .catch((error: unknown) => controller.error(error));
      },
      cancel: () => cancel.abort(),
    });
  }

  /** Windows cannot delete a file that is loaded. */
  async release(file: string): Promise<void> {
    if (this.#running?.file === file) await this.unload();
  }

  async unload(): Promise<void> {
    clearTimeout(this.#idle);
    const child = this.#running?.child;
    this.#running = undefined;
    if (child?.kill('SIGKILL')) await new Promise((resolve) => child.once('exit', resolve));
  }

  async #start(load: Load): Promise<Running> {
    const identity = JSON.stringify(load);
    if (this.#running?.identity === identity) return this.#running;
    if (!this.isInstalled) {
      const nextStep = 'Until then, choose another model.';
      throw new ModelError({ kind: 'setup', message: NOT_INSTALLED, nextStep });
    }
    if (!existsSync(load.file)) {
      const nextStep = 'Download or choose it again in Set up models.';
      throw new ModelError({ kind: 'setup', message: `The model ${load.file} does not exist.`, nextStep });
    }
    await this.unload();
    const child = fork(this.#script, [identity], {
      env: { ...process.env, ELECTRON_RUN_AS_NODE: '1' },
      execArgv: [],
      stdio: ['ignore', 'ignore', 'pipe', 'ipc'],
    });
    const running: Running = { identity, file: load.file, child, isLoaded: false, log: '' };
    const forget = (): void => {
      if (this.#running === running) this.#running = undefined;
    };
    child.on('error', forget).on('exit', forget);
    child.stderr
      ?.setEncoding('utf8')
      .on('data', (text: string) => (running.log = (running.log + text).slice(-MAX_LOG)));
    return (this.#running = running);
  }

  async #run(
    load: Load,
    job: Job,
    signal: AbortSignal,
    emit: (part: LanguageModelV4StreamPart) => void,
  ): Promise<void> {
    signal.throwIfAborted();
    clearTimeout(this.#idle);
    const running = await this.#start(load);
    const { child } = running;
    const { promise, resolve } = Promise.withResolvers<ModelFailure | undefined>();
    const tell = (message: ToEngine): void => void child.send(message, () => undefined);
    let hasStatus = !running.isLoaded;
    if (hasStatus) emit(statusPart(`Loading ${basename(load.file, '.gguf')}`));
    const onMessage = (message: FromEngine): void => {
      if (message.type === 'end') return resolve(message.failure);
      if (hasStatus) emit(statusPart(message.type === 'loaded' ? 'Reading the chat' : undefined));
      hasStatus &&= message.type === 'loaded';
      if (message.type === 'part') return emit(message.part);
      running.isLoaded = true;
      this.#traits.set(running.identity, message);
    };
    const onClose = (code: number | null, by: string | null): void =>
      resolve(stopped(by ?? `code ${code}`, running.log));
    const onError = (error: Error): void => resolve(stopped(error.message, ''));
    let grace: NodeJS.Timeout | undefined;
    const onAbort = (): void => {
      tell({ type: 'abort' });
      grace = setTimeout(() => void this.unload(), STOP_GRACE);
    };
    child.on('message', onMessage).on('close', onClose).on('error', onError);
    signal.addEventListener('abort', onAbort);
    tell({ type: 'job', job });
    if (signal.aborted) onAbort();

    const failure = await promise;
    clearTimeout(grace);
    signal.removeEventListener('abort', onAbort);
    child.off('message', onMessage).off('close', onClose).off('error', onError);
    if (running.isLoaded) this.#idle = setTimeout(() => void this.unload(), IDLE).unref();
    else await this.unload();
    if (failure) throw new ModelError(failure);
  }
}
