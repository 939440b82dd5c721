import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { onTestFinished, vi } from 'vitest';
import { type Backend, createBackend } from '../../main/chat/backend.ts';
import type { Chat } from '../../main/chat/chat.ts';
import { SCRIPTS } from '../../main/processes/scripts.ts';
import { openStore } from '../../main/settings/store.ts';
import { directFetch } from '../../main/web/direct-fetch.ts';
import type { Push } from '../../preload/contract/bridge.ts';
import type { ChatOptions } from '../../preload/contract/chat.ts';
import type { Answer, Offer, ToolInput } from '../../preload/contract/permissions.ts';
import type { InquiryReply } from '../../preload/contract/questions.ts';
import { nodeNetwork } from './network.ts';
import { startModelServer } from './providers/server.ts';
import { createScratch, type Files } from './scratch.ts';

const project = join(import.meta.dirname, '../..');

interface Options {
  files?: Files;
  settings?: object;
  /** The user's MCP servers, by name. */
  servers?: object;
  variables?: Record<string, string>;
  /** Made-up host names, with their addresses. */
  hosts?: Record<string, string>;
}

/** All of Belay but its window, on a scratch folder and a scripted model. For unit tests. */
export async function startBackend({ files = {}, settings, servers, variables, hosts }: Options = {}) {
  const scratch = createScratch();
  const model = await startModelServer();
  const policyFile = join(scratch.base, 'policy.json');
  const pushes: Push[] = [];
  const opened: string[] = [];
  const network = nodeNetwork(hosts);
  const lookups: string[] = [];
  const listeners = new Set<() => void>();
  const keys = new Map<string, string>();
  scratch.write(files);
  if (servers) scratch.write({ [join(scratch.userData, 'mcp.json')]: JSON.stringify({ servers }) });
  scratch.configure(model.url, settings);
  for (const name of ['HOME', 'USERPROFILE']) vi.stubEnv(name, scratch.home);

  const open = (): Backend => {
    const stateFile = join(scratch.userData, 'state.json');
    return createBackend({
      userData: scratch.userData,
      policyFile,
      resources: join(project, 'resources'),
      scriptFile: (name) => join(project, SCRIPTS[name]),
      variables: { ...scratch.variables, ...variables },
      store: openStore(stateFile, async (state) => writeFileSync(stateFile, JSON.stringify(state))),
      keychain: { get: async (id) => keys.get(id), set: async (id, key) => void keys.set(id, key) },
      fetch: directFetch(fetch),
      network: {
        ...network,
        resolve: (host) => {
          lookups.push(host);
          return network.resolve(host);
        },
      },
      openBrowser: async (url) => void opened.push(url),
      publish: (push) => {
        pushes.push(push);
        for (const listener of listeners) queueMicrotask(listener);
      },
    });
  };
  let backend = open();
  onTestFinished(async () => {
    await backend.close();
    await model.close();
    vi.unstubAllEnvs();
    scratch.remove();
  });

  /** Resolves when the chat's turn has ended or needs the user. */
  const paused = (chat: Chat) =>
    new Promise<void>((resolve) => {
      const check = () => {
        if (chat.summary.state === 'running') return;
        listeners.delete(check);
        resolve();
      };
      listeners.add(check);
      setImmediate(check);
    });

  /** The last message of the last request: after a turn with one call, its result. */
  const told = () => model.requests.at(-1)?.messages.at(-1)?.text ?? '';

  /** Has the model make one call, and returns the card if it asks. */
  const attempt = async (chat: Chat, tool: string, input: object | string) => {
    model.script({ calls: [[tool, input]] });
    chat.send(`Call ${tool}`);
    await paused(chat);
    return chat.live.state.confirmation;
  };

  const cardOf = (chat: Chat) => {
    if (!chat.live.state.confirmation) throw new Error(`Nothing is being asked. The model was told: ${told()}`);
    return chat.live.state.confirmation;
  };

  const responseOf = ({ live: { state } }: Chat) => {
    if (state.inquiry?.kind === 'response') return state.inquiry;
    throw new Error(`No response waits: ${JSON.stringify(state)}. The model was told: ${told()}`);
  };

  const answer = async (chat: Chat, response: Answer) => {
    chat.live.respond(response, cardOf(chat).id);
    await paused(chat);
    return told();
  };

  return {
    scratch,
    model,
    policyFile,
    pushes,
    /** The addresses that were opened in the browser. */
    opened,
    /** The host names that the web tools have looked up. */
    lookups,
    paused,
    get backend() {
      return backend;
    },
    newChat: (options: Partial<ChatOptions> = {}) =>
      backend.chats.create(scratch.root, { agent: 'agent', model: '', level: 'ask', tools: null, ...options }),
    /** Has the model make one call, and returns what it was told. The call must not ask. */
    call: async (chat: Chat, tool: string, input: object | string) => {
      await attempt(chat, tool, input);
      if (chat.summary.state !== 'idle') throw new Error(`${tool} needs the user: ${JSON.stringify(chat.live.state)}`);
      return told();
    },
    /** Has the model make one call that must ask, and returns the card. */
    ask: async (chat: Chat, tool: string, input: object) => (await attempt(chat, tool, input)) ?? cardOf(chat),
    /** Whether a call asks. If it does, it is skipped. */
    asks: async (chat: Chat, tool: string, input: object) => {
      const card = await attempt(chat, tool, input);
      if (card) await answer(chat, { type: 'skip', instead: '' });
      return card !== null;
    },
    /** Allows the open card as the window does, and returns what the model was told. */
    allow: async (chat: Chat, { save, edit }: { save?: Offer; edit?: ToolInput } = {}) => {
      const card = cardOf(chat);
      const input = { ...card.input, ...edit };
      const { fingerprint } = edit ? await chat.live.review(card.id, input) : card.review;
      return answer(chat, { type: 'allow', input, fingerprint, save });
    },
    answer,
    /** The response that waits for review. */
    response: responseOf,
    /** Answers the response card, and returns what the model was told. */
    review: async (chat: Chat, reply: InquiryReply = { type: 'accept' }) => {
      await chat.live.reply(responseOf(chat).id, reply);
      await paused(chat);
      return told();
    },
    attempt,
    told,
    events: (chat: Chat) => backend.database.events(chat.summary.id).map(({ event }) => event),
    /** Starts again from the database files as they are at this instant, which is what a killed app leaves. */
    crash: async () => {
      const database = join(scratch.userData, 'chats.db');
      const left = Object.fromEntries([database, `${database}-wal`].map((file) => [file, readFileSync(file)]));
      await backend.close();
      rmSync(`${database}-shm`, { force: true });
      scratch.write(left);
      backend = open();
    },
    restart: async () => {
      await backend.close();
      backend = open();
    },
  };
}
