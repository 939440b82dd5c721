import { homedir } from 'node:os';
import { basename } from 'node:path';
import { app, type BrowserWindow, Notification } from 'electron';
import type { AppState, Push, SettingsView } from '../../preload/contract/bridge.ts';
import type { ChatSummary } from '../../preload/contract/chat.ts';
import { messageOf } from '../../preload/contract/errors.ts';
import { NO_EXTENSIONS } from '../../preload/contract/extensions.ts';
import { NO_SERVERS } from '../../preload/contract/mcp.ts';
import { type CustomizationsView, NO_CUSTOMIZATIONS } from '../../preload/contract/tools.ts';
import { allowAllMode } from '../approvals/decide.ts';
import { GRANT_KEYS } from '../approvals/grants.ts';
import type { Backend } from '../chat/backend.ts';
import { viewOfCustomizations } from '../chat/tool-handlers.ts';
import { defaultModel, modelsOf } from '../settings/model-choice.ts';
import type { Settings } from '../settings/resolve.ts';
import { existingFolder } from '../workspace/paths.ts';
import { batchedSender } from './ipc.ts';
import { applyTheme } from './window.ts';

const MAX_RECENT_FOLDERS = 10;

/** What the window is looking at, and so what it is told. Chats elsewhere go on unseen. */
export class View {
  readonly window: BrowserWindow;
  readonly send: (push: Push) => void;
  workspace: string | null = null;
  readonly #backend: Backend;
  /** The folder of each chat that waits for the user. */
  readonly #waiting: Map<string, string | null>;
  #errors: string[] | undefined = [];
  #chat: string | null = null;
  #stopWatching: (() => void) | undefined;
  #terminalsChanged = false;
  /** Empty until the page asks for them, which keeps them off the way to the first frame. */
  #servers = NO_SERVERS;
  #extensions = NO_EXTENSIONS;
  #customizations = NO_CUSTOMIZATIONS;
  #stopWatchingFiles: (() => void) | undefined;

  constructor(window: BrowserWindow, backend: Backend) {
    this.window = window;
    this.send = batchedSender(window);
    this.#backend = backend;
    this.#waiting = new Map(backend.database.inState('waiting').map(({ id, workspace }) => [id, workspace]));
    backend.store.onChange((key) => {
      if (key === 'acknowledged') this.change({ acknowledged: backend.store.get(key) });
      if (GRANT_KEYS.includes(key)) this.change({ grantsRevision: performance.now() });
      if (key === 'acceptedSettings' || key === 'sandboxed') this.showSettings();
    });
    app.on('accessibility-support-changed', (_event, screenReader) => this.change({ screenReader }));
    // A command changes its terminal's state several times, mostly within one frame.
    backend.terminals.onChange(() => {
      if (this.#terminalsChanged) return;
      this.#terminalsChanged = true;
      setTimeout(() => {
        this.#terminalsChanged = false;
        this.change({ terminals: backend.terminals.list() });
      }, 16);
    });
  }

  get settings(): Settings {
    return this.#backend.settingsFiles.read(this.workspace);
  }

  /** Gives a page that has just loaded all that it needs. */
  greet(): AppState {
    for (const { id } of this.#backend.terminals.list()) this.#backend.terminals.get(id)?.screen.detach();
    for (const message of this.#errors ?? []) this.send({ type: 'error', message });
    this.#errors = undefined;
    return this.#state();
  }

  report(error: unknown): void {
    if (this.#errors) this.#errors.push(messageOf(error));
    else this.send({ type: 'error', message: messageOf(error) });
  }

  change(change: Partial<AppState>): void {
    this.send({ type: 'state', change });
  }

  showSettings(): void {
    applyTheme(this.window, this.settings['chat.theme'].value);
    this.change({ settings: this.#settingsView() });
    if (this.#stopWatchingFiles) this.#showCustomizations();
  }

  watchCustomizations(): void {
    this.#stopWatchingFiles?.();
    this.#stopWatchingFiles = this.#backend.customizations.watch(this.workspace, () => this.#showCustomizations());
    this.#showCustomizations();
  }

  watchServers(): void {
    const { servers, extensions, database } = this.#backend;
    const busy = [...database.inState('running').map(({ workspace }) => workspace), ...this.#waitingFolders];
    servers.watch(this.workspace, busy, (shown) => this.change({ servers: (this.#servers = shown) }));
    extensions.watch(this.workspace, busy, (shown) => this.change({ extensions: (this.#extensions = shown) }));
  }

  showChats(): void {
    this.change({ chats: this.#backend.chats.list(this.workspace) });
  }

  open(folder: string | null): void {
    const { store, settingsFiles } = this.#backend;
    const workspace = folder && existingFolder(folder);
    if (workspace !== this.workspace) {
      this.#backend.servers.unwatch();
      [this.#servers, this.#customizations] = [NO_SERVERS, NO_CUSTOMIZATIONS];
    }
    this.workspace = workspace;
    applyTheme(this.window, this.settings['chat.theme'].value);
    if (this.#stopWatchingFiles) this.watchCustomizations();
    this.#stopWatching?.();
    this.#stopWatching = settingsFiles.watch(workspace, () => this.showSettings());
    if (workspace !== store.get('workspace')) {
      const recent = new Set([...(workspace ? [workspace] : []), ...store.get('recentFolders')]);
      // The list is the way back to a chat that waits.
      const kept = [...recent].filter(
        (path, index) => index < MAX_RECENT_FOLDERS || this.#waitingFolders.includes(path),
      );
      this.#remember(store.set('recentFolders', kept), store.set('workspace', workspace));
    }
    if (!this.#errors) this.change(this.#state());
  }

  watchChat(chatId: string | null): void {
    const { chats, store } = this.#backend;
    this.#chat = chatId;
    if (chatId) this.send({ type: 'chat', chatId, update: chats.get(chatId).snapshot() });
    const folder = (chatId ? chats.get(chatId).summary.workspace : this.workspace) ?? '';
    const last = store.get('lastChats');
    if (chatId !== (last[folder] ?? null)) this.#remember(store.set('lastChats', { ...last, [folder]: chatId }));
  }

  keepUnsent(chatId: string, text: string): void {
    const { store } = this.#backend;
    const { [chatId]: _before, ...others } = store.get('unsent');
    this.#remember(store.setSoon('unsent', text ? { ...others, [chatId]: text } : others));
  }

  /** Passes on what concerns the window. */
  relay(push: Push): void {
    if (push.type === 'summary') this.#trackWaiting(push.chat);
    if (push.type === 'chat' && push.chatId !== this.#chat) return;
    if (push.type === 'summary' && (push.chat.workspace !== this.workspace || !push.chat.title)) return;
    this.send(push);
  }

  raise(): void {
    if (this.window.isMinimized()) this.window.restore();
    this.window.focus();
  }

  #showCustomizations(): void {
    const root = this.workspace;
    const show = (customizations: CustomizationsView): void => {
      if (root === this.workspace) this.change({ customizations: (this.#customizations = customizations) });
    };
    this.#remember(viewOfCustomizations(this.#backend, root).then(show));
  }

  #remember(...writes: Promise<void>[]): void {
    Promise.all(writes).catch((error: unknown) => this.report(error));
  }

  get #waitingFolders(): (string | null)[] {
    return [...new Set(this.#waiting.values())];
  }

  #trackWaiting(chat: ChatSummary): void {
    const waits = chat.state === 'waiting';
    if (waits === this.#waiting.has(chat.id) || this.window.isDestroyed()) return;
    if (waits) this.#waiting.set(chat.id, chat.workspace);
    else this.#waiting.delete(chat.id);
    this.change({ waitingFolders: this.#waitingFolders });
    if (waits) this.#notify(chat);
  }

  #notify({ id, title, workspace }: ChatSummary): void {
    if ((this.window.isFocused() && workspace === this.workspace) || !Notification.isSupported()) return;
    // Some notification servers read markup in the body, but none in the title.
    const notification = new Notification({
      title: `${title} (${basename(workspace ?? 'no folder')})`,
      body: 'Belay is waiting for you.',
    });
    notification.on('click', () => {
      this.raise();
      if (workspace !== this.workspace) this.open(workspace);
      this.send({ type: 'reveal', chatId: id });
    });
    notification.show();
  }

  #state(): AppState {
    const { store, chats, terminals } = this.#backend;
    return {
      home: homedir(),
      workspace: this.workspace,
      recentFolders: store.get('recentFolders'),
      chats: chats.list(this.workspace),
      waitingFolders: this.#waitingFolders,
      lastChat: store.get('lastChats')[this.workspace ?? ''] ?? null,
      unsent: store.get('unsent'),
      settings: this.#settingsView(),
      grantsRevision: performance.now(),
      terminals: terminals.list(),
      screenReader: app.accessibilitySupportEnabled,
      servers: this.#servers,
      extensions: this.#extensions,
      customizations: this.#customizations,
      acknowledged: store.get('acknowledged'),
    };
  }

  #settingsView(): SettingsView {
    const { settings } = this;
    return {
      revision: performance.now(),
      models: modelsOf(settings),
      defaultModel: defaultModel(settings),
      providers: [...settings['chat.providers']].map(
        ([
          name,
          {
            value: { type, baseUrl, models },
          },
        ]) => ({ name, type, baseUrl, models }),
      ),
      agentEnabled: settings['chat.agent.enabled'].value,
      outputLocation: settings['chat.tools.terminal.outputLocation'].value,
      allowAll: allowAllMode(settings),
      sandbox: this.#backend.sandboxes.stateOf(this.workspace),
      problems: settings.problems,
      pending: settings.pending,
    };
  }
}
