import { checkAnswered, checkToolName, checkTools, demand, halves, namedEvent, newId } from './format.ts';
import { checkImage, sign, textOf, tokens, type Conversation, type Format, type Schema } from './format.ts';
import { openai } from './openai.ts';

interface Piece {
  text?: string;
  image_url?: string;
}

interface Item {
  type?: 'message' | 'reasoning' | 'function_call' | 'function_call_output' | 'item_reference';
  role?: 'system' | 'developer' | 'user' | 'assistant';
  id?: string;
  content?: string | Piece[];
  encrypted_content?: string | null;
  call_id?: string;
  name?: string;
  output?: string | Piece[];
}

interface Body {
  input: Item[];
  instructions?: string;
  tools?: { name: string; parameters: Schema }[];
  store?: boolean;
  include?: string[];
}

/** Longer than any other provider accepts, and than this API accepts from others. */
function ownCallId(model: string): string {
  return `call_${sign(model, 'call')}`;
}

function isFromModel(item: Item | undefined): boolean {
  return item?.role === 'assistant' || item?.type === 'function_call' || item?.type === 'reasoning';
}

function checkReasoning(item: Item, next: Item | undefined, model: string): void {
  demand(isFromModel(next), `Item '${item.id}' of type 'reasoning' was provided without its required following item`);
  demand(
    !item.encrypted_content || item.encrypted_content === sign(model, 'reasoning'),
    `The encrypted content for item ${item.id} could not be verified`,
  );
}

export const responses: Format<Body> = {
  ...openai,

  read({ input, instructions, tools = [] }) {
    const messages: Conversation['messages'] = [];
    for (const [index, item] of input.entries()) {
      const last = messages.at(-1);
      const text = textOf(item.content);
      if (item.role === 'user') messages.push({ role: 'user', text });
      else if (item.type === 'function_call_output') messages.push({ role: 'tool', text: textOf(item.output) });
      else if (last && isFromModel(item) && isFromModel(input[index - 1])) last.text += text;
      else if (isFromModel(item)) messages.push({ role: 'assistant', text });
    }
    const system = input.find(({ role }) => role === 'system' || role === 'developer');
    return { system: instructions ?? textOf(system?.content), tools: tools.map(({ name }) => name), messages };
  },

  check({ input, tools = [], store }, model) {
    checkTools(tools.map(({ name, parameters }) => ({ name, schema: parameters })));
    demand(input.length > 0, "Missing required parameter: 'input'");
    for (const [index, item] of input.entries()) {
      const { type, id, call_id = '', name = '' } = item;
      const isReference = type === 'item_reference' || (type === 'reasoning' && !item.encrypted_content);
      demand(store !== false || !isReference, `Item '${id}' not found. Items are not persisted when store is false`);
      const pieces = item.output ?? item.content;
      for (const { image_url } of Array.isArray(pieces) ? pieces : []) if (image_url) checkImage(image_url);
      if (type === 'reasoning') checkReasoning(item, input[index + 1], model);
      if (type !== 'function_call') continue;
      checkToolName(name);
      demand(
        call_id.length > 0 && (call_id.length <= 64 || call_id.startsWith(ownCallId(model))),
        `Invalid call id '${call_id}': the maximum length is 64`,
      );
    }
    const ids = (type: Item['type']): unknown[] =>
      input.filter((item) => item.type === type).map((item) => item.call_id);
    checkAnswered(ids('function_call'), ids('function_call_output'));
  },

  writer(body, model) {
    const response = { id: newId('resp_'), created_at: 0, model };
    const usage = {
      input_tokens: tokens.fresh + tokens.cached,
      input_tokens_details: { cached_tokens: tokens.cached },
      output_tokens: tokens.output,
      output_tokens_details: { reasoning_tokens: 0 },
    };
    let output_index = -1;
    let open: (Item & { status?: string; arguments?: string }) | undefined;
    const close = (): string => (open ? namedEvent('response.output_item.done', { output_index, item: open }) : '');
    const begin = (item: NonNullable<typeof open>, whenDone: typeof open = {}): string => {
      const closed = close();
      open = { ...item, ...whenDone };
      return closed + namedEvent('response.output_item.added', { output_index: ++output_index, item });
    };
    const within = (type: string, data: object): string =>
      namedEvent(`response.${type}`, { item_id: open?.id, output_index, ...data });
    return {
      start: () => namedEvent('response.created', { response }),
      reasoning(delta) {
        const encrypted = body.include?.includes('reasoning.encrypted_content') ? sign(model, 'reasoning') : null;
        return (
          begin({ type: 'reasoning', id: newId('rs_') }, { encrypted_content: encrypted }) +
          within('reasoning_summary_part.added', { summary_index: 0 }) +
          within('reasoning_summary_text.delta', { summary_index: 0, delta }) +
          within('reasoning_summary_part.done', { summary_index: 0 })
        );
      },
      text: (delta) =>
        (open?.type === 'message' ? '' : begin({ type: 'message', id: newId('msg_') })) +
        within('output_text.delta', { delta }),
      call: (name, input) =>
        begin(
          { type: 'function_call', id: newId('fc_'), call_id: newId(ownCallId(model)), name, arguments: '' },
          { arguments: input, status: 'completed' },
        ) +
        halves(input)
          .map((delta) => within('function_call_arguments.delta', { delta }))
          .join(''),
      finish: (cut) =>
        close() +
        namedEvent(cut ? 'response.incomplete' : 'response.completed', {
          response: { ...response, usage, incomplete_details: cut ? { reason: 'max_output_tokens' } : null },
        }),
      overloaded: () =>
        namedEvent('error', {
          sequence_number: 1,
          error: { type: 'server_error', code: 'server_is_overloaded', message: 'Overloaded', param: null },
        }),
    };
  },
};
