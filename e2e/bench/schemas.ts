import { readFileSync } from 'node:fs';
import { createModels } from '../../main/models/models.ts';
import { adaptTools } from '../../main/tools/adapter.ts';
import type { ExternalTool } from '../../main/tools/external.ts';
import { providerType } from '../../preload/contract/models.ts';
import { startModelServer } from '../support/providers/server.ts';

type Definition = Pick<ExternalTool, 'name' | 'inputSchema'> & { server: string; description?: string | null };

const BATCH = 100;

/** Sends real tools, from a JSON list of `{ server, name, description, inputSchema }`, in every wire format. */
export async function schemas(file: string | undefined): Promise<void> {
  if (!file) return console.log('  skipped: no file of tool definitions was given');
  const definitions = JSON.parse(readFileSync(file, 'utf8')) as Definition[];
  const tools = adaptTools(
    definitions.map(({ server, name, description, inputSchema }) => ({
      origin: { id: server, name: server },
      name,
      description: description ?? '',
      inputSchema,
      claimsReadOnly: false,
      openWorld: false,
      call: () => Promise.reject(new Error('Only its definition is known.')),
    })),
  );
  const server = await startModelServer();
  const models = createModels({
    providers: () =>
      Object.fromEntries(
        providerType.options.map((type) => [type, { type, baseUrl: server.url, apiKey: 'key', models: [] }]),
      ),
    keychain: { get: async () => undefined, set: async () => undefined },
    variable: async () => undefined,
    fetch,
  });
  try {
    for (const type of providerType.options) {
      let accepted = 0;
      for (let start = 0; start < tools.length; start += BATCH) {
        await models.request({
          model: `${type}/scripted`,
          system: '',
          messages: [{ role: 'user', text: 'Hello' }],
          tools: tools.slice(start, start + BATCH),
          signal: new AbortController().signal,
          onText() {},
          onCallStart() {},
          onRetry() {},
          onNotice: (text) => console.log(`  ${text}`),
        });
        accepted += server.requests.at(-1)?.tools.length ?? 0;
      }
      console.log(`  ${type}: ${accepted} of ${definitions.length} definitions accepted`);
      if (accepted < definitions.length) process.exitCode = 1;
    }
  } finally {
    await server.close();
  }
}
