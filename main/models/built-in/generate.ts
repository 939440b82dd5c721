import type { LanguageModelV4StreamPart } from '@ai-sdk/provider';
import type * as Llama from 'node-llama-cpp';
import type { Schema } from '../../../preload/contract/json-schema.ts';
import { ModelError, tooLong } from '../request.ts';
import { callPart, finishPart, textPart } from '../stream-parts.ts';
import { toGrammar, withoutGaps } from './grammar.ts';
import { toHistory } from './history.ts';
import type { Job } from './protocol.ts';

export interface Loaded {
  library: typeof Llama;
  sequence: Llama.LlamaContextSequence;
  wrapper: Llama.ChatWrapper;
}

/** For the tokens that a chat format adds to a reply. Were the context to fill, the library would drop its start. */
const MARGIN = 128;
const MIN_REPLY = 128;
/** Greedy decoding makes reasoning models loop, and a penalty for repeats spoils copied code. */
const SAMPLING = { temperature: 0.6, topK: 20, topP: 0.95, repeatPenalty: false } as const;

/** The same chat format with every tool described, but the reply starts as a call. */
function forcing({ library, wrapper }: Loaded, availableFunctions: Llama.ChatModelFunctions): Llama.ChatWrapper {
  const generateContextState: Llama.ChatWrapper['generateContextState'] = (options) => {
    const state = wrapper.generateContextState({ ...options, availableFunctions });
    const { functions, segments } = wrapper.settings;
    // A format that opens a reply in a way of its own is only asked.
    if (state.prefixTriggers || state.functionCall || segments?.thought?.openOnResponseStart) return state;
    const inject = library.LlamaText(functions.parallelism?.call.sectionPrefix ?? '', functions.call.prefix);
    const { contextText, stopGenerationTriggers } = state;
    return { contextText, stopGenerationTriggers, noPrefixTrigger: { type: 'functionCall', inject } };
  };
  return Object.assign(Object.create(wrapper) as Llama.ChatWrapper, { generateContextState });
}

/** Writes one reply. What the sequence has read of an earlier prompt is not read again. */
export async function generate(
  loaded: Loaded,
  { prompt, tools = [], toolChoice, maxOutputTokens = Infinity }: Job,
  signal: AbortSignal,
  emit: (part: LanguageModelV4StreamPart) => void,
): Promise<void> {
  const { library, sequence, wrapper } = loaded;
  const offered = tools.filter((tool) => tool.type === 'function');
  const functionsOf = (some: typeof offered): Llama.ChatModelFunctions =>
    Object.fromEntries(
      some.map(({ name, description, inputSchema }) => [
        name,
        { description, params: toGrammar(inputSchema as Schema) as Llama.GbnfJsonSchema },
      ]),
    );
  const availableFunctions = functionsOf(offered);
  const chatHistory = toHistory(prompt);
  const tokens = wrapper
    .generateContextState({ chatHistory, availableFunctions })
    .contextText.tokenize(sequence.model.tokenizer);
  const room = sequence.contextSize - tokens.length - MARGIN;
  if (room < MIN_REPLY) throw new ModelError(tooLong(tokens.length, sequence.contextSize));

  const before = sequence.tokenMeter.getState();
  const chatWrapper = toolChoice ? forcing(loaded, availableFunctions) : wrapper;
  const chat = new library.LlamaChat({ contextSequence: sequence, chatWrapper });
  const allowed = offered.filter(({ name }) => toolChoice?.type !== 'tool' || name === toolChoice.toolName);
  let announced = -1;
  try {
    const { functionCalls = [], metadata } = await chat.generateResponse<Llama.ChatModelFunctions>(chatHistory, {
      ...SAMPLING,
      signal,
      functions: functionsOf(allowed),
      maxTokens: Math.min(room, maxOutputTokens),
      onResponseChunk: ({ segmentType, text }) => {
        if (text) emit(textPart(segmentType === 'thought' ? 'reasoning' : 'text', text));
      },
      onFunctionCallParamsChunk: ({ callIndex, functionName }) => {
        if (callIndex > announced) emit({ type: 'tool-input-start', id: String(callIndex), toolName: functionName });
        announced = callIndex;
      },
    });
    for (const { functionName, params, raw } of functionCalls) {
      const schema = offered.find(({ name }) => name === functionName)?.inputSchema as Schema;
      emit(callPart(functionName, withoutGaps(params, schema), { builtIn: { raw } }));
    }
    const { usedInputTokens, usedOutputTokens: output } = sequence.tokenMeter.diff(before);
    const cached = Math.max(0, tokens.length - 1 - usedInputTokens);
    emit(finishPart({ input: tokens.length, cached, output }, metadata.stopReason === 'maxTokens'));
  } finally {
    chat.dispose();
  }
}
