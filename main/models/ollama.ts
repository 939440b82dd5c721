import { createInterface } from 'node:readline';
import { Readable } from 'node:stream';
import { ReadableStream } from 'node:stream/web';
import type { LanguageModelV4Message, LanguageModelV4StreamPart, LanguageModelV4StreamResult } from '@ai-sdk/provider';
import { z } from 'zod';
import type { LoadedModel, SdkSettings } from './providers.ts';
import { callPart, finishPart, resultText, textIn, textPart } from './stream-parts.ts';
import { serverRoot } from './transport.ts';

const chunk = z.object({
  error: z.string().optional(),
  message: z
    .object({
      content: z.string().optional(),
      thinking: z.string().optional(),
      tool_calls: z.array(z.object({ function: z.object({ name: z.string(), arguments: z.unknown() }) })).nullish(),
    })
    .optional(),
  done: z.boolean().optional(),
  done_reason: z.string().optional(),
  prompt_eval_count: z.number().default(0),
  eval_count: z.number().default(0),
});

function toMessages(message: LanguageModelV4Message): object[] {
  const { role, content } = message;
  if (role === 'system') return [{ role, content }];
  if (role === 'tool') {
    return content.flatMap((part) =>
      part.type === 'tool-result'
        ? { role, content: resultText(part), tool_name: part.toolName, tool_call_id: part.toolCallId }
        : [],
    );
  }
  if (role === 'user') {
    const images = content.flatMap((part) =>
      part.type === 'file' && part.data.type === 'data' ? [part.data.data] : [],
    );
    return [{ role, content: textIn(content, 'text'), ...(images.length > 0 && { images }) }];
  }
  const calls = content.flatMap((part) =>
    part.type === 'tool-call' ? { id: part.toolCallId, function: { name: part.toolName, arguments: part.input } } : [],
  );
  return [{ role, content: textIn(content, 'text'), thinking: textIn(content, 'reasoning'), tool_calls: calls }];
}

async function* toParts(body: AsyncIterable<Uint8Array>): AsyncGenerator<LanguageModelV4StreamPart> {
  const input = Readable.from(body, { objectMode: false });
  try {
    for await (const line of createInterface({ input })) {
      if (!line) continue;
      const { error, message, done, done_reason, prompt_eval_count, eval_count } = chunk.parse(JSON.parse(line));
      if (error) yield { type: 'error', error: { message: error } };
      if (message?.thinking) yield textPart('reasoning', message.thinking);
      if (message?.content) yield textPart('text', message.content);
      for (const call of message?.tool_calls ?? []) yield callPart(call.function.name, call.function.arguments);
      if (done) yield finishPart({ input: prompt_eval_count, cached: 0, output: eval_count }, done_reason === 'length');
    }
  } finally {
    input.on('error', () => undefined).destroy();
  }
}

/** Ollama's own API. Its `/v1` can neither set the context size nor be kept from dropping what does not fit. */
export function ollamaModel(model: string, { baseURL, apiKey, fetch, facts }: SdkSettings): LoadedModel['sdk'] {
  return {
    async doStream({ prompt, tools, maxOutputTokens, abortSignal }) {
      const response = await fetch(`${serverRoot(baseURL)}/api/chat`, {
        method: 'POST',
        headers: { 'content-type': 'application/json', ...(apiKey && { authorization: `Bearer ${apiKey}` }) },
        signal: abortSignal,
        body: JSON.stringify({
          model,
          truncate: false,
          shift: false,
          options: { num_ctx: facts.contextSize, num_predict: maxOutputTokens },
          tools: tools?.flatMap((tool) =>
            tool.type === 'function'
              ? {
                  type: 'function',
                  function: { name: tool.name, description: tool.description, parameters: tool.inputSchema },
                }
              : [],
          ),
          messages: prompt.flatMap(toMessages),
        }),
      });
      return {
        stream: ReadableStream.from(
          response.body ? toParts(response.body) : [],
        ) as LanguageModelV4StreamResult['stream'],
      };
    },
  };
}
