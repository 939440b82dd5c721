import type { LanguageModelV4Message } from '@ai-sdk/provider';
import type { ChatHistoryItem, ChatModelFunctionCall, ChatModelResponse, LlamaTextJSON } from 'node-llama-cpp';
import { resultText, textIn } from '../stream-parts.ts';

/** A prompt as node-llama-cpp takes it: all steps of a turn are one response, whose calls hold their results. */
export function toHistory(prompt: readonly LanguageModelV4Message[]): ChatHistoryItem[] {
  const history: ChatHistoryItem[] = [];
  const calls = new Map<string, ChatModelFunctionCall>();
  const response = (): ChatModelResponse['response'] => {
    let last = history.at(-1);
    if (last?.type !== 'model') history.push((last = { type: 'model', response: [] }));
    return last.response;
  };
  for (const { role, content } of prompt) {
    if (role === 'system') history.push({ type: 'system', text: content });
    else if (role === 'user') history.push({ type: 'user', text: textIn(content, 'text') });
    else {
      let startsNewChunk = true;
      for (const part of content) {
        if (part.type === 'text') response().push(part.text);
        if (part.type === 'reasoning')
          response().push({ type: 'segment', segmentType: 'thought', text: part.text, ended: true });
        if (part.type === 'tool-call') {
          // As the model wrote it, so that what it has already read stays valid.
          const rawCall = part.providerOptions?.builtIn?.raw as LlamaTextJSON | undefined;
          const { toolName: name, input: params } = part;
          const call = { type: 'functionCall', name, params, result: '', rawCall, startsNewChunk } as const;
          calls.set(part.toolCallId, call);
          response().push(call);
          startsNewChunk = false;
        }
        const call = part.type === 'tool-result' && calls.get(part.toolCallId);
        if (call) call.result = resultText(part);
      }
    }
  }
  response();
  return history;
}
