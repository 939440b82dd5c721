import { basename } from 'node:path';
import { pathToFileURL } from 'node:url';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import {
  CreateMessageRequestSchema,
  ElicitRequestSchema,
  type ElicitResult,
  ErrorCode,
  ListRootsRequestSchema,
  McpError,
} from '@modelcontextprotocol/sdk/types.js';
import manifest from '../../../package.json' with { type: 'json' };
import { unlessAborted } from '../../processes/waiting.ts';
import type { ExternalRun, FormReply } from '../../tools/external.ts';
import { fromPart } from './content.ts';
import { Exchange } from './exchange.ts';
import { webAddress } from './web.ts';

const UNSURE = 'This server is running several calls, so this request may belong to another chat.';

export function askToOpen(run: ExternalRun, message: string, url: string): Promise<FormReply> {
  return run.askToOpen(message, webAddress(url).href);
}

/** A client that puts a server's own requests to the chat whose call is in progress. */
export function createClient(roots: string[], exchanges: ReadonlySet<Exchange>): Client {
  const client = new Client(
    { name: 'belay', title: 'Belay', version: manifest.version },
    { capabilities: { roots: {}, sampling: {}, elicitation: { form: { applyDefaults: true }, url: {} } } },
  );

  async function ask<T>(signal: AbortSignal, question: (run: ExternalRun, doubt?: string) => Promise<T>): Promise<T> {
    // Only Streamable HTTP ties a request to a call.
    const own = Exchange.current;
    const calls = (own ? [own] : [...exchanges]).filter(({ run, isOver }) => run && !isOver);
    const run = calls.at(-1)?.run;
    if (!run) throw new McpError(ErrorCode.InvalidRequest, 'Belay asks the user only during a tool call.');
    const releases = calls.map((call) => call.hold());
    try {
      const isSure = calls.every((call) => call.run?.signal === run.signal);
      return await unlessAborted(question(run, isSure ? undefined : UNSURE), signal);
    } finally {
      for (const release of releases) release();
    }
  }

  client.setRequestHandler(ListRootsRequestSchema, () => ({
    roots: roots.map((root) => ({ uri: pathToFileURL(root).href, name: basename(root) })),
  }));

  client.setRequestHandler(ElicitRequestSchema, ({ params }, { signal }) =>
    ask(signal, async (run, doubt): Promise<ElicitResult> => {
      const message = doubt ? `${doubt}\n\n${params.message}` : params.message;
      if (params.mode === 'url') return { action: (await askToOpen(run, message, params.url)).action };
      const reply = await run.askForm(message, params.requestedSchema);
      return reply.action === 'accept' ? { action: 'accept', content: reply.values as ElicitResult['content'] } : reply;
    }),
  );

  client.setRequestHandler(CreateMessageRequestSchema, ({ params }, { signal }) =>
    ask(signal, async (run, doubt) => {
      if (params.tools) throw new McpError(ErrorCode.InvalidParams, 'Belay does not offer sampling with tools.');
      if (doubt) run.onStatus({ message: doubt });
      const { model, text, cut } = await run.sample({
        system: params.systemPrompt,
        messages: params.messages.map(({ role, content }) => ({ role, content: [content].flat().map(fromPart) })),
        maxTokens: params.maxTokens,
      });
      return { model, role: 'assistant', content: { type: 'text', text }, stopReason: cut ? 'maxTokens' : 'endTurn' };
    }),
  );
  return client;
}
