import { join } from 'node:path';
import { onTestFinished, vi } from 'vitest';
import { createServer } from '../../../main/mcp/server.ts';
import { Children } from '../../../main/processes/children.ts';
import { directFetch } from '../../../main/web/direct-fetch.ts';
import { createScratch } from '../scratch.ts';
import { visit } from './servers.ts';

export const textOf = ({ content }) => content.map((part) => part.text ?? `<${part.mediaType}>`).join('\n');

export async function closing(starting) {
  const started = await starting;
  onTestFinished(() => started.close());
  return started;
}

/** A chat's side of a call, whose user agrees to everything. */
export function createRun(overrides = {}) {
  const controller = new AbortController();
  return {
    signal: controller.signal,
    stop: () => controller.abort(new Error('Stopped by the user')),
    onStatus: vi.fn(),
    askForm: vi.fn(async () => ({ action: 'accept', values: {} })),
    askToOpen: vi.fn(async () => ({ action: 'accept', values: {} })),
    sample: vi.fn(async () => ({ model: 'scripted', text: 'A sampled reply', cut: false })),
    ...overrides,
  };
}

/** A server for an entry of mcp.json. `again` makes another with the same cache and keychain, as a restart does. */
export function setUp(config, overrides = {}) {
  const scratch = createScratch();
  const children = new Children(join(import.meta.dirname, '../../../main/processes/reaper-main.ts'));
  const secrets = new Map();
  const servers = [];
  const target = vi.fn(async () =>
    config.url
      ? { headers: {}, ...config }
      : { type: 'stdio', cwd: scratch.root, args: [], ...config, env: { ...scratch.variables, ...config.env } },
  );
  const options = {
    origin: { id: 'test', name: 'test' },
    target,
    root: scratch.root,
    cacheFile: join(scratch.userData, 'mcp', 'test.json'),
    children,
    fetch: directFetch(fetch),
    keychain: { get: async (id) => secrets.get(id), set: async (id, secret) => void secrets.set(id, secret) },
    openBrowser: vi.fn(visit),
    onChange: vi.fn(),
    ...overrides,
  };
  const again = () => {
    const server = createServer(options);
    servers.push(server);
    const call = async (name, input = {}, run = createRun()) => {
      if (!server.tools) await server.start();
      const tool = server.tools?.find((each) => each.name === name);
      if (!tool) throw new Error(`No tool ${name}: ${server.status.message}`);
      return tool.call(input, run);
    };
    return { server, call, say: async (...args) => textOf(await call(...args)) };
  };
  onTestFinished(async () => {
    await Promise.all(servers.map((server) => server.stop()));
    await children.release();
    scratch.remove();
  });
  return { ...again(), again, options, scratch, secrets };
}
