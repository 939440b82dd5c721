import { checkAnswered, checkImage, checkToolName, checkTools, demand, event, halves } from './format.ts';
import { newId, textOf, tokens } from './format.ts';
import type { Format, Schema } from './format.ts';
import { openai } from './openai.ts';

interface Message {
  role: 'system' | 'user' | 'assistant' | 'tool';
  content: string | { text?: string; image_url?: { url: string } }[] | null;
  tool_calls?: { id: string; function: { name: string; arguments: string } }[];
  tool_call_id?: string;
}

interface Body {
  messages: Message[];
  tools?: { function: { name: string; parameters: Schema } }[];
  stream_options?: { include_usage?: boolean };
}

function isJson(text: string): boolean {
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}

/** As llama.cpp, which compiles a schema to a grammar. */
function checkGrammar({ pattern = '^$', maxLength = 0 }: Schema): void {
  demand(/^\^.*\$$/.test(pattern), "Pattern must start with '^' and end with '$'");
  demand(!/\\[dws]/.test(pattern) && maxLength < 2000, 'Failed to parse grammar');
}

/** Rejects what OpenAI does, and what the chat templates of local servers do. */
export const chatCompletions: Format<Body> = {
  ...openai,

  read: ({ messages, tools = [] }) => ({
    system: textOf(messages.find(({ role }) => role === 'system')?.content),
    tools: tools.map((tool) => tool.function.name),
    messages: messages.flatMap(({ role, content }) => (role === 'system' ? [] : [{ role, text: textOf(content) }])),
  }),

  check({ messages, tools }) {
    demand(tools?.length !== 0, "Invalid 'tools': empty array");
    checkTools(
      (tools ?? []).map((tool) => ({ name: tool.function.name, schema: tool.function.parameters })),
      { schema: checkGrammar },
    );
    demand(messages.length > 0, "Invalid 'messages': empty array");
    let calls: string[] = [];
    let results: unknown[] = [];
    for (const [index, { role, content, tool_calls = [], tool_call_id }] of messages.entries()) {
      for (const { image_url } of Array.isArray(content) ? content : []) {
        demand(!image_url || role === 'user', 'Image URLs are only allowed for messages with role user');
        if (image_url) checkImage(image_url.url);
      }
      if (role === 'tool') {
        results.push(tool_call_id);
        continue;
      }
      checkAnswered(calls, results);
      demand(role !== messages[index - 1]?.role, 'Conversation roles must alternate');
      demand(textOf(content) || tool_calls.length > 0, 'A message must have content or tool_calls');
      for (const { id, function: called } of tool_calls) {
        demand(id.length > 0 && id.length <= 40, `Invalid tool call id '${id}': the maximum length is 40`);
        checkToolName(called.name);
        demand(isJson(called.arguments), 'Failed to parse tool call arguments as JSON');
      }
      calls = tool_calls.map(({ id }) => id);
      results = [];
    }
    checkAnswered(calls, results);
  },

  writer(body, model) {
    const head = { id: newId('chatcmpl-'), object: 'chat.completion.chunk', created: 0, model };
    const chunk = (delta: object, finish_reason: string | null = null): string =>
      event({ ...head, choices: [{ index: 0, delta, finish_reason }] });
    const usage = {
      prompt_tokens: tokens.fresh + tokens.cached,
      completion_tokens: tokens.output,
      prompt_tokens_details: { cached_tokens: tokens.cached },
    };
    let calls = 0;
    return {
      start: () => chunk({ role: 'assistant', content: '' }),
      reasoning: (text) => chunk({ reasoning_content: text }),
      text: (content) => chunk({ content }),
      call(name, input) {
        const index = calls++;
        return [
          { index, id: newId('call_'), type: 'function', function: { name, arguments: '' } },
          ...halves(input).map((half) => ({ index, function: { arguments: half } })),
        ]
          .map((call) => chunk({ tool_calls: [call] }))
          .join('');
      },
      finish(cut) {
        const whole = calls > 0 ? 'tool_calls' : 'stop';
        const counts = body.stream_options?.include_usage ? event({ ...head, choices: [], usage }) : '';
        return `${chunk({}, cut ? 'length' : whole)}${counts}data: [DONE]\n\n`;
      },
      overloaded: () => event(openai.error(503, 'Overloaded')),
    };
  },
};
