import type { Content } from '../../preload/contract/content.ts';
import { messageOf } from '../../preload/contract/errors.ts';
import type { serverRequests } from '../../preload/contract/mcp.ts';
import type { Backend } from '../chat/backend.ts';
import type * as Editing from '../mcp/editing.ts';
import type { Entry } from '../mcp/entry.ts';
import { openInEditor } from './editor.ts';
import type { Handlers } from './ipc.ts';
import type { View } from './view.ts';

const editing = (): Promise<typeof Editing> => import('../mcp/editing.ts');

/** What each request about MCP servers does. */
export function serverHandlers({ servers }: Backend, view: View): Pick<Handlers, keyof typeof serverRequests> {
  const find = (key: string): Entry => {
    const entry = servers.of(view.workspace).entries.find(({ config }) => config.key === key);
    if (!entry) throw new Error('That server is no longer configured.');
    return entry;
  };
  /** What a server says can hold its own secrets, which the window must not get. */
  const withEntry = async <Value>(key: string, job: (entry: Entry) => Promise<Value>): Promise<Value> => {
    const entry = find(key);
    return job(entry).catch((error: unknown) => Promise.reject(new Error(entry.hide(messageOf(error)))));
  };
  const masked = (entry: Entry, content: Content[]): Content[] =>
    content.map((part) => (part.type === 'text' ? { ...part, text: entry.hide(part.text) } : part));
  const edit = async (change: (tools: typeof Editing) => Promise<void>): Promise<void> => {
    await change(await editing());
    servers.of(view.workspace);
  };

  return {
    'mcp.watch': () => view.watchServers(),
    'mcp.openFile': async () =>
      openInEditor(await (await editing()).ensureOwnFile(servers), undefined, view.settings['chat.editor'].value),
    'mcp.preview': async (draft) => (await editing()).previewAddition(servers, view.workspace, draft),
    'mcp.add': (draft) => edit(({ addServers }) => addServers(servers, view.workspace, draft)),
    'mcp.accept': ({ key, fingerprint }) => edit(({ acceptServer }) => acceptServer(servers, key, fingerprint)),
    'mcp.control': ({ key, action }) =>
      withEntry(key, (entry) =>
        edit(({ setEnabled, removeServer }) =>
          ({
            start: () => entry.restart(),
            restart: () => entry.restart(),
            stop: () => entry.stop(),
            disable: () => setEnabled(servers, entry, false),
            enable: () => setEnabled(servers, entry, true),
            remove: () => removeServer(servers, entry),
            signIn: () => entry.client.signIn(),
            cancelSignIn: async () => entry.client.cancelSignIn(),
            signOut: () => entry.signOut(),
          })[action](),
        ),
      ),
    'mcp.setInputs': ({ key, values }) => edit(({ setInputs }) => setInputs(servers, find(key), values)),
    'mcp.useToken': ({ key, token }) =>
      withEntry(key, async (entry) => {
        await entry.setToken(token.replace(/^Bearer +/i, ''));
        void entry.restart();
      }),
    'mcp.details': ({ key }) => ({ tools: find(key).tools?.map(({ name }) => name) ?? [], log: find(key).log() }),
    'mcp.prompt': ({ key, name, values }) =>
      withEntry(key, async (entry) => masked(entry, await entry.client.getPrompt(name, values))),
    'mcp.resources': ({ key }) => withEntry(key, (entry) => entry.client.listResources()),
    'mcp.read': ({ key, uri, values }) =>
      withEntry(key, async (entry) => masked(entry, await entry.client.readResource(uri, values))),
  };
}
