import { join } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { createBackend } from '../../../main/chat/backend.ts';
import { openStore } from '../../../main/settings/store.ts';
// The real backend as a process of its own, which a fault run can kill. It stands in for the window's main process.
import { directFetch } from '../../../main/web/direct-fetch.ts';
import type { Network } from '../../../main/web/network.ts';
import type { Push } from '../../../preload/contract/bridge.ts';
import { messageOf } from '../../../preload/contract/errors.ts';
import type { Answer } from '../../../preload/contract/permissions.ts';

export type Order =
  | { type: 'send'; text: string }
  | { type: 'resume' }
  | { type: 'answer'; id: string; answer: Answer };
export type Report = Push | { type: 'ready'; warnings: string[] } | { type: 'sent'; text: string };

const [userData = '', root = '', scripts = ''] = process.argv.slice(2);
const files = JSON.parse(scripts) as Record<string, string>;
const stateFile = join(userData, 'state.json');
// As in the app, nothing reaches the window before the code that published it has returned.
const report = (message: Report) => void setImmediate(() => process.send?.(message));
const offline = () => Promise.reject(new Error('A fault run has no web.'));
const network: Network = { get: offline, resolve: offline, proxyFor: offline };

const { chats, warnings } = createBackend({
  resources: files.resources,
  scriptFile: (name) => files[name],
  userData,
  policyFile: join(userData, 'policy.json'),
  variables: { ...process.env, ELECTRON_RUN_AS_NODE: undefined },
  store: openStore(stateFile, async (state) => writeFileAtomic.sync(stateFile, JSON.stringify(state))),
  keychain: { get: async () => undefined, set: offline },
  fetch: directFetch(fetch),
  network,
  openBrowser: offline,
  publish: report,
});

let chatId = chats.list(root)[0]?.id;
process.on('message', (order: Order) => {
  try {
    chatId ??= chats.create(root, { agent: 'agent', model: '', level: 'ask', tools: null }).summary.id;
    const chat = chats.get(chatId);
    if (order.type === 'answer') return chat.live.respond(order.answer, order.id);
    if (order.type === 'resume') return chat.resume();
    chat.send(order.text);
    report({ type: 'sent', text: order.text });
  } catch (error) {
    report({ type: 'error', message: messageOf(error) });
  }
});
// A limit on file size raises this, and a full disk does not.
process.on('SIGXFSZ', () => undefined);
process.on('disconnect', () => process.exit());
report({ type: 'ready', warnings });
