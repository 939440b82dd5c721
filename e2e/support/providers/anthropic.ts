import { checkAnswered, checkToolName, checkTools, demand, halves, isObject, namedEvent, newId } from './format.ts';
import { checkImage } from './format.ts';
import { pageSize, Rejection, sign, textOf, tokens, type Conversation, type Format, type Schema } from './format.ts';

interface Block {
  type: 'text' | 'thinking' | 'tool_use' | 'tool_result' | 'image';
  source?: { media_type: string; data: string };
  text?: string;
  thinking?: string;
  signature?: string;
  id?: string;
  name?: string;
  input?: unknown;
  tool_use_id?: string;
  content?: string | Block[];
  is_error?: boolean;
  cache_control?: object;
}

interface Body {
  max_tokens?: number;
  system?: Block[];
  messages: { role: 'user' | 'assistant'; content: Block[] }[];
  tools?: { name: string; input_schema: Schema; cache_control?: object }[];
}

const errorTypes: Record<number, string> = {
  400: 'invalid_request_error',
  401: 'authentication_error',
  404: 'not_found_error',
  429: 'rate_limit_error',
  529: 'overloaded_error',
};

const blockChecks: Record<Block['type'], (block: Block, model: string) => void> = {
  text({ text = '' }) {
    demand(text.trim(), 'text content blocks must contain non-whitespace text');
    demand(text.isWellFormed(), 'The request body is not valid JSON: no low surrogate in string');
  },
  thinking({ thinking = '', signature }, model) {
    demand(signature === sign(model, thinking), 'Invalid `signature` in `thinking` block');
  },
  tool_use({ id = '', name = '', input }) {
    demand(/^[\w-]{1,64}$/.test(id), `Invalid tool_use id '${id}': it must match ^[a-zA-Z0-9_-]{1,64}$`);
    checkToolName(name);
    demand(isObject(input), 'tool_use.input: Input should be an object');
  },
  image: ({ source }) => checkImage(`data:${source?.media_type};base64,${source?.data}`),
  tool_result({ is_error, content }, model) {
    for (const block of Array.isArray(content) ? content : []) blockChecks[block.type](block, model);
    demand(!is_error || textOf(content), 'tool_result: content cannot be empty if `is_error` is true');
  },
};

function checkKeys({ properties = {} }: Schema): void {
  for (const key of Object.keys(properties))
    demand(/^[\w.-]{1,64}$/.test(key), "Property keys should match pattern '^[a-zA-Z0-9_.-]{1,64}$'");
}

function ofType(blocks: Block[], type: Block['type']): Block[] {
  return blocks.filter((block) => block.type === type);
}

export const anthropic: Format<Body> = {
  key: (headers) => headers['x-api-key'],
  wrongKey: () => new Rejection('invalid x-api-key', 401),
  error: (status, message) => ({ type: 'error', error: { type: errorTypes[status] ?? 'api_error', message } }),

  list(models, query) {
    const start = models.indexOf(query.get('after_id') ?? '') + 1;
    const page = models.slice(start, start + pageSize);
    const data = page.map((id) => ({ type: 'model', id }));
    return { data, has_more: start + pageSize < models.length, last_id: page.at(-1) ?? null };
  },

  read: ({ system, tools = [], messages }) => ({
    system: textOf(system),
    tools: tools.map(({ name }) => name),
    messages: messages.flatMap(({ role, content }): Conversation['messages'] =>
      role === 'assistant'
        ? [{ role, text: textOf(content) }]
        : content.map((block) => ({
            role: block.type === 'tool_result' ? 'tool' : 'user',
            text: block.text ?? textOf(block.content),
          })),
    ),
  }),

  check({ max_tokens, system = [], tools = [], messages }, model) {
    demand(max_tokens, 'max_tokens: Field required');
    checkTools(
      tools.map(({ name, input_schema }) => ({ name, schema: input_schema })),
      { schema: checkKeys },
    );
    const blocks = [...system, ...messages.flatMap(({ content }) => content)];
    for (const block of blocks) blockChecks[block.type](block, model);
    const breakpoints = [...tools, ...blocks].filter((block) => block.cache_control).length;
    demand(breakpoints <= 4, `A maximum of 4 blocks with cache_control may be provided. Found ${breakpoints}`);
    const ids = ofType(blocks, 'tool_use').map(({ id }) => id);
    demand(new Set(ids).size === ids.length, '`tool_use` ids must be unique');
    let calls: unknown[] = [];
    for (const { content } of messages) {
      demand(content.length > 0, 'All messages must have non-empty content');
      demand(content.at(-1)?.type !== 'thinking', 'The final block in an assistant message cannot be `thinking`');
      const results = ofType(content, 'tool_result').map((block) => block.tool_use_id);
      checkAnswered(calls, results);
      const leading = ofType(content.slice(0, results.length), 'tool_result');
      demand(leading.length === results.length, '`tool_result` blocks must come first in their message');
      calls = ofType(content, 'tool_use').map(({ id }) => id);
    }
    demand(messages.at(-1)?.role === 'user', 'The conversation must end with a user message');
  },

  writer(_body, model) {
    let index = -1;
    let open: Block['type'] | undefined;
    const close = (): string => (open ? namedEvent('content_block_stop', { index }) : '');
    const begin = (content_block: Block): string => {
      const closed = close();
      open = content_block.type;
      return closed + namedEvent('content_block_start', { index: ++index, content_block });
    };
    const add = (delta: object): string => namedEvent('content_block_delta', { index, delta });
    const usage = { input_tokens: tokens.fresh, cache_read_input_tokens: tokens.cached, output_tokens: 1 };
    return {
      start: () => namedEvent('message_start', { message: { id: newId('msg_'), role: 'assistant', model, usage } }),
      reasoning: (thinking) =>
        begin({ type: 'thinking', thinking: '' }) +
        add({ type: 'thinking_delta', thinking }) +
        add({ type: 'signature_delta', signature: sign(model, thinking) }),
      text: (text) => (open === 'text' ? '' : begin({ type: 'text', text: '' })) + add({ type: 'text_delta', text }),
      call: (name, input) =>
        begin({ type: 'tool_use', id: newId('toolu_'), name, input: {} }) +
        halves(input)
          .map((partial_json) => add({ type: 'input_json_delta', partial_json }))
          .join(''),
      finish(cut) {
        const whole = open === 'tool_use' ? 'tool_use' : 'end_turn';
        const delta = { stop_reason: cut ? 'max_tokens' : whole, stop_sequence: null };
        return (
          close() +
          namedEvent('message_delta', { delta, usage: { output_tokens: tokens.output } }) +
          namedEvent('message_stop')
        );
      },
      overloaded: () => namedEvent('error', anthropic.error(529, 'Overloaded')),
    };
  },
};
