import { setTimeout as delay } from 'node:timers/promises';
import type { Family } from '../processes/children.ts';
import type { Variables } from '../processes/environment.ts';
import { startChild } from '../processes/start-child.ts';
import { type Handlers, link, type Link } from './link.ts';
import type { AppSide, HostSide } from './protocol.ts';

const CHECK_MS = 250;
/** For how long its thread may be held, as by an endless loop. */
const BLOCKED_MS = 30_000;
/** What it gets to heed Stop, or to clean up. */
const GRACE_MS = 2000;

interface Options {
  script: string;
  cwd: string;
  env: Variables;
  family: Family;
  handlers: Handlers<AppSide>;
  /** For how long a request may go without a sign of work. */
  silenceMs: () => number;
  onOutput: (text: string) => void;
  /** `why` follows the extension's name in a sentence, and is undefined if Belay had no more use for it. */
  onEnd: (why: string | undefined) => void;
}

/** The process of one extension, which is ended if it stops answering. */
export class ExtensionProcess {
  readonly #options: Options;
  readonly #link: Link<HostSide>;
  readonly #ended = Promise.withResolvers<never>();
  #ending: Promise<void> | undefined;
  #checked: Promise<unknown>;
  /** Its requests that Belay is still working on, such as questions to the user. Those of earlier work do not count. */
  readonly #served = new Set<unknown>();
  #asked = 0;
  #signs = 0;

  constructor(options: Options) {
    const { script, cwd, env, family, handlers, onOutput } = options;
    this.#options = options;
    this.#ended.promise.catch(() => undefined);
    const child = startChild(process.execPath, [script], {
      cwd,
      env: { ...env, ELECTRON_RUN_AS_NODE: '1' },
      stdio: ['ignore', 'pipe', 'pipe', 'ipc'],
      family,
      onExit: (ended) => void (this.#checked = ended.then((how) => this.#end(how))),
    });
    for (const stream of [child.stdout, child.stderr])
      stream?.setEncoding('utf8').on('data', (text: string) => {
        onOutput(text);
        // A flood must not hold up the window.
        stream.pause();
        setImmediate(() => stream.resume());
      });
    child.on('error', (error) => child.pid ?? void this.#end(`could not be started: ${error.message}`));
    this.#link = link<AppSide, HostSide>(child, handlers, async (handle) => {
      this.#served.add(handle);
      try {
        return await handle();
      } finally {
        this.#served.delete(handle);
        this.#signs++;
      }
    });
    this.#checked = this.#ping(BLOCKED_MS, 'did not start');
  }

  /** Resolves when it is known to answer, or else has been ended. */
  async isAlive(): Promise<boolean> {
    await this.#checked;
    return !this.#ending;
  }

  readonly tell: Link<HostSide>['tell'] = (name, argument) => this.#link.tell(name, argument);

  /** Rejects at once on Stop, whatever the extension makes of it. */
  readonly ask: Link<HostSide>['ask'] = async (name, argument, signal) => {
    const stopped = Promise.withResolvers<never>();
    const stop = (): void => {
      stopped.reject(signal?.reason);
      this.#checked = this.#ping(GRACE_MS, 'did not heed Stop, and was ended');
    };
    signal?.addEventListener('abort', stop);
    if (this.#asked++ === 0) this.#served.clear();
    const watch = this.#watch();
    try {
      return await Promise.race([this.#ended.promise, stopped.promise, this.#link.ask(name, argument, signal)]);
    } finally {
      this.#asked--;
      clearInterval(watch);
      signal?.removeEventListener('abort', stop);
    }
  };

  async close(): Promise<void> {
    if (!this.#ending)
      await Promise.race([this.#link.ask('deactivate', undefined).catch(() => undefined), delay(GRACE_MS)]);
    await this.#end(undefined);
  }

  /** Counts ticks and not time, so that a computer that slept ends nothing. */
  #watch(): NodeJS.Timeout {
    let [blocked, silent, signs] = [0, 0, this.#signs];
    return setInterval(() => {
      if (blocked === 0)
        this.#link.ask('ping', undefined).then(
          () => (blocked = 0),
          () => undefined,
        );
      blocked += CHECK_MS;
      silent = this.#served.size > 0 || signs !== this.#signs ? 0 : silent + CHECK_MS;
      signs = this.#signs;
      const limit = this.#options.silenceMs();
      if (blocked > BLOCKED_MS) void this.#end(`was stuck for ${BLOCKED_MS / 1000} s, and was ended`);
      else if (silent > limit)
        void this.#end(`gave no answer for ${limit / 1000} s (chat.extensionTools.timeoutMs), and was ended`);
    }, CHECK_MS);
  }

  async #ping(limit: number, why: string): Promise<void> {
    const timer = setTimeout(() => void this.#end(why), limit);
    await this.#link.ask('ping', undefined).catch(() => this.#ended.promise.catch(() => undefined));
    clearTimeout(timer);
  }

  #end(why: string | undefined): Promise<void> {
    if (!this.#ending) {
      this.#ending = this.#options.family.end();
      this.#ended.reject(new Error(`Its process ${why ?? 'was closed'}.`));
      this.#link.close();
      this.#options.onEnd(why);
    }
    return this.#ending;
  }
}
