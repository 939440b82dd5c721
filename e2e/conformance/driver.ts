import { join } from 'node:path';
import { createServer } from '../../main/mcp/server.ts';
import { Children } from '../../main/processes/children.ts';
import type { ExternalRun } from '../../main/tools/external.ts';
import { visit } from '../support/mcp/servers.ts';
import { createScratch } from '../support/scratch.ts';

// The suite runs this once for each scenario. It plays the user and the model, and holds nothing of the protocol.
const url = process.argv.at(-1) ?? '';
const context = JSON.parse(process.env.MCP_CONFORMANCE_CONTEXT ?? '{}');
// Belay publishes no client metadata document, so the address of one is configured as the client id.
const wantsDocument = process.env.MCP_CONFORMANCE_SCENARIO === 'auth/basic-cimd';
const clientId = wantsDocument ? 'https://conformance-test.local/client-metadata.json' : context.client_id;

const scratch = createScratch();
const secrets = new Map<string, string>();
const server = createServer({
  origin: { id: 'conformance', name: 'conformance' },
  target: async () => ({ type: 'http', url, headers: {}, oauth: { clientId, clientSecret: context.client_secret } }),
  root: scratch.root,
  cacheFile: join(scratch.userData, 'cache.json'),
  children: new Children(join(import.meta.dirname, '../../main/processes/reaper-main.ts')),
  fetch,
  keychain: { get: async (id) => secrets.get(id), set: async (id, secret) => void secrets.set(id, secret) },
  openBrowser: visit,
  onChange: () => {},
});
const run: ExternalRun = {
  signal: new AbortController().signal,
  onStatus: () => {},
  askForm: async () => ({ action: 'accept', values: {} }),
  askToOpen: (_, address) => visit(address).then(() => ({ action: 'accept', values: {} })),
  sample: () => Promise.reject(new Error('There is no model.')),
};

try {
  await server.start();
  if (server.status.state === 'needs-sign-in') await server.signIn();
  if (server.status.state !== 'running') throw new Error(server.status.message);
  const tools = server.tools ?? [];
  const inputs: Record<string, Record<string, unknown>> = {
    add_numbers: { a: 2, b: 3 },
    json_schema_echo: { schema: tools.find(({ name }) => name !== 'json_schema_echo')?.inputSchema },
  };
  for (const tool of tools) await tool.call(inputs[tool.name] ?? {}, run);
} finally {
  console.error(server.log());
  await server.stop();
  scratch.remove();
}
