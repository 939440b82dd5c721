import { homedir } from 'node:os';
import { stripVTControlCharacters } from 'node:util';
import { messageOf } from '../../preload/contract/errors.ts';
import { type ExtensionQuestion, type ExtensionReply, originIdOf } from '../../preload/contract/extensions.ts';
import { withoutVariables } from '../processes/environment.ts';
import { unlessAborted } from '../processes/waiting.ts';
import { defaultModel, modelsOf } from '../settings/model-choice.ts';
import type { ExternalTool, ToolInfo } from '../tools/external.ts';
import { masker } from '../tools/masks.ts';
import { Attention } from './attention.ts';
import { ExtensionSettings } from './configuration.ts';
import type { Manifest } from './manifest.ts';
import type { Memory } from './memory.ts';
import type { ExtensionProcess } from './process.ts';
import type { ParticipantRequest, ParticipantResult, Surroundings, Values } from './protocol.ts';
import { fitToShow, informs, type Questions } from './questions.ts';
import { requestHandlers, type Use } from './requests.ts';
import type { ExtensionServices } from './services.ts';
import { mayHold } from './when.ts';

const LOG_LENGTH = 200_000;
const TAIL = { characters: 2000, lines: 15 };

export interface SessionServices extends ExtensionServices {
  questions: Questions;
  changed: () => void;
}

/** One extension in one workspace. Its process starts on first use, and again on the first use after it has ended. */
export class Session {
  readonly manifest: Manifest;
  readonly memory: Memory;
  failure: string | undefined;
  readonly #root: string | null;
  readonly #services: SessionServices;
  readonly #settings: ExtensionSettings;
  readonly #tools: { when: string | undefined; tool: ExternalTool; info: ToolInfo }[];
  readonly #uses = new Map<number | undefined, Use>();
  readonly #attention = new Attention();
  readonly #context: Map<string, unknown>;
  #running: ExtensionProcess | undefined;
  #readying: Promise<unknown> = Promise.resolve();
  #declined: Values | undefined;
  #isRetired = false;
  #useCount = 0;
  #log = '';

  constructor(manifest: Manifest, memory: Memory, root: string | null, services: SessionServices) {
    this.manifest = manifest;
    this.memory = memory;
    this.#root = root;
    this.#services = services;
    this.#settings = new ExtensionSettings(manifest, memory, root, services.settingsFiles);
    this.#context = new Map<string, unknown>([
      ['isLinux', process.platform === 'linux'],
      ['isMac', process.platform === 'darwin'],
      ['isWindows', process.platform === 'win32'],
      ['isWeb', false],
      ['workspaceFolderCount', root ? 1 : 0],
      ['workbenchState', root ? 'folder' : 'empty'],
      ...['editorIsOpen', 'editorFocus', 'editorTextFocus', 'editorHasSelection'].map((key) => [key, false] as const),
    ]);
    const { id, title } = manifest.info;
    this.#tools = manifest.tools.map(({ name, when, tags, modelDescription: description, ...more }) => {
      const inputSchema = { type: 'object', properties: {}, ...more.inputSchema };
      const tool: ExternalTool = {
        origin: { id: originIdOf(id), name: id, extension: title },
        name,
        title: more.displayName,
        reference: more.toolReferenceName || name,
        tags,
        description,
        inputSchema,
        claimsReadOnly: false,
        openWorld: false,
        announce: async (input, run) => {
          const said = await this.#with(run, (host, use) => host.ask('prepare', { use, name, input }, run.signal));
          return { activity: this.hide(said.activity), title: this.hide(said.title), message: this.hide(said.message) };
        },
        call: async (input, run) => ({
          content: await this.#with(run, (host, use) => host.ask('invoke', { use, name, input }, run.signal)),
          isError: false,
        }),
      };
      return { when, tool, info: { name, description, inputSchema, tags } };
    });
  }

  get isRunning(): boolean {
    return this.#running !== undefined;
  }

  /** Why nothing of it may run. */
  get barred(): 'forbidden' | 'disabled' | undefined {
    // A workspace can turn extensions off, and never back on.
    for (const root of [null, this.#root])
      if (!this.#services.settingsFiles.read(root)['chat.extensionTools.enabled'].value) return 'forbidden';
    return this.memory.data.disabled ? 'disabled' : undefined;
  }

  get log(): string {
    return this.hide(stripVTControlCharacters(this.#log.slice(-LOG_LENGTH)));
  }

  get tools(): ExternalTool[] {
    return this.#tools.filter(({ when }) => this.offers(when)).map(({ tool }) => tool);
  }

  offers(when: string | undefined): boolean {
    return mayHold(when, (key) =>
      key.startsWith('config.') ? this.#settings.valueOf(key.slice('config.'.length)) : this.#context.get(key),
    );
  }

  hide(text: string): string {
    const secrets = this.memory.knownSecrets.map((value) => ({ name: 'extension_secret', value }));
    return masker(secrets)?.(text) ?? text;
  }

  answer(request: ParticipantRequest, chat: Use): Promise<ParticipantResult> {
    return this.#with(chat, (host, use) => host.ask('answer', { ...request, use }, chat.signal));
  }

  runCommand(id: string, args = '[]'): Promise<void> {
    return this.#with({ signal: new AbortController().signal }, (host) => host.ask('command', { id, arguments: args }));
  }

  async stop(): Promise<void> {
    await this.#running?.close();
  }

  /** A turn may still hold its tools, which must not start it again. */
  retire(): Promise<void> {
    this.#isRetired = true;
    return this.stop();
  }

  async #with<Value>(chat: Use, job: (host: ExtensionProcess, use: number) => Promise<Value>): Promise<Value> {
    const use = ++this.#useCount;
    this.#uses.set(use, chat);
    const ready = this.#readying.then(() => this.#ready(chat, use));
    this.#readying = ready.catch(() => undefined);
    let host: ExtensionProcess | undefined;
    try {
      host = await this.#attention.during(unlessAborted(ready, chat.signal), use, chat);
      return await this.#attention.during(job(host, use), use, chat);
    } catch (error) {
      chat.signal.throwIfAborted();
      const said = this.hide(messageOf(error));
      const message = `The extension ${this.manifest.info.title} failed. ${said}`;
      // A chat shows whose error it is, and a command has no chat.
      if (host && host === this.#running) throw new Error(chat.waitFor ? said : message, { cause: error });
      const tail = this.log.slice(-TAIL.characters).trim().split('\n').slice(-TAIL.lines).join('\n');
      throw new Error(tail ? `${message}\nThe end of its log:\n${tail}` : message, { cause: error });
    } finally {
      // Code that ignores its token goes on, and what it asks for then is refused.
      if (chat.signal.aborted) this.#uses.set(use, { signal: AbortSignal.abort() });
      else this.#uses.delete(use);
    }
  }

  async #ready(chat: Use, use: number): Promise<ExtensionProcess> {
    chat.signal.throwIfAborted();
    this.#demandAllowed();
    await this.#offerSettings(chat.signal, use);
    const settings = this.#services.settingsFiles.read(this.#root);
    const models = [...new Set([chat.model ?? defaultModel(settings), ...modelsOf(settings)])].filter(Boolean);
    const surroundings: Omit<Surroundings, 'tools'> = {
      configuration: this.#settings.read().configuration,
      models: models.map((id) => ({ id, contextSize: this.#services.contextSize(id) })),
      mayUseModels: this.memory.data.mayUseModels,
    };
    const [running, tools] = [this.#running, chat.tools?.()];
    if (await running?.isAlive()) running?.tell('update', { ...surroundings, tools });
    return (
      this.#running ??
      this.#start({ ...surroundings, tools: tools ?? this.#tools.map(({ info }) => info) }, chat.signal)
    );
  }

  #demandAllowed(): void {
    if (this.#isRetired) throw new Error('It was reloaded or removed.');
    if (this.barred)
      throw new Error(this.barred === 'disabled' ? 'It is disabled.' : 'chat.extensionTools.enabled is off.');
  }

  async #offerSettings(signal: AbortSignal, use: number): Promise<void> {
    const { pending } = this.#settings.read();
    const lines = Object.entries(pending).map(([key, value]) => `${key}: ${JSON.stringify(value)}`);
    if (lines.length === 0 || JSON.stringify(pending) === JSON.stringify(this.#declined)) return;
    const choices = [{ label: 'Use them' }, { label: 'Keep mine' }];
    const reply = await this.#ask(
      { title: 'Use this workspace’s settings for it?', detail: lines.join('\n'), choices },
      signal,
      use,
    );
    signal.throwIfAborted();
    if (reply?.chosen?.[0] === 0) await this.#settings.accept(pending);
    else this.#declined = pending;
  }

  #ask(question: ExtensionQuestion, signal: AbortSignal, use: number | undefined): Promise<ExtensionReply> {
    const answer = this.#services.questions.ask(
      this.manifest.info.title,
      fitToShow(question, (text) => this.hide(text)),
      signal,
    );
    if (!informs(question) && !signal.aborted) this.#attention.ask(answer, use);
    return answer;
  }

  async #start(surroundings: Surroundings, signal: AbortSignal): Promise<ExtensionProcess> {
    const [root, services, { memory, manifest }] = [this.#root, this.#services, this];
    const [{ ExtensionProcess }, login] = await Promise.all([import('./process.ts'), services.environment.login()]);
    this.#demandAllowed();
    const host: ExtensionProcess = new ExtensionProcess({
      script: services.extensionScript,
      // Windows looks for programs in the current folder, so that must not be the workspace.
      cwd: homedir(),
      env: withoutVariables(login, services.keyVariables()),
      family: services.children.family(),
      handlers: requestHandlers({
        services,
        root,
        memory,
        settings: this.#settings,
        uses: this.#uses,
        changed: services.changed,
        tell: (name, argument) => host.tell(name, argument),
        ask: (...asked) => this.#ask(...asked),
        setContext: (key, value) => {
          this.#context.set(key, value);
          services.changed();
        },
      }),
      silenceMs: () => services.settingsFiles.read(root)['chat.extensionTools.timeoutMs'].value,
      onOutput: (text) => {
        this.#log += text;
        if (this.#log.length > 2 * LOG_LENGTH) this.#log = this.#log.slice(-LOG_LENGTH);
      },
      onEnd: (why) => {
        this.#running = undefined;
        if (why) this.failure = `Its process ${why}.`;
        services.changed();
      },
    });
    [this.#running, this.failure] = [host, undefined];
    services.changed();
    const { folder, main, json, info } = manifest;
    const state = { global: memory.data.state.global ?? {}, workspace: memory.data.state[root ?? 'none'] ?? {} };
    const start = { ...surroundings, id: info.id, folder, main, manifest: json, root, state };
    try {
      await host.isAlive();
      await host.ask('activate', { ...start, storage: memory.storageIn(root) }, signal);
      return host;
    } catch (error) {
      if (!signal.aborted) this.failure ??= this.hide(messageOf(error));
      await host.close();
      throw error;
    }
  }
}
