import type { LanguageModelV4StreamPart, LanguageModelV4ToolResultPart } from '@ai-sdk/provider';
import type { ProviderData, Usage } from '../../preload/contract/models.ts';
import { newCallId } from './call-id.ts';

// For the models that Belay speaks to without a package of the SDK.

export function textPart(type: 'text' | 'reasoning', delta: string): LanguageModelV4StreamPart {
  return { type: `${type}-delta`, id: type, delta };
}

/** What the model is busy with before its first word. */
export function statusPart(status: string | undefined): LanguageModelV4StreamPart {
  return { type: 'raw', rawValue: { status } };
}

export function callPart(toolName: string, input: unknown, providerMetadata?: ProviderData): LanguageModelV4StreamPart {
  const toolCallId = newCallId();
  return { type: 'tool-call', toolCallId, toolName, input: JSON.stringify(input ?? {}), providerMetadata };
}

export function finishPart({ input, cached, output }: Usage, isCut: boolean): LanguageModelV4StreamPart {
  return {
    type: 'finish',
    finishReason: { unified: isCut ? 'length' : 'stop', raw: undefined },
    usage: {
      inputTokens: { total: input, noCache: input - cached, cacheRead: cached, cacheWrite: undefined },
      outputTokens: { total: output, text: undefined, reasoning: undefined },
    },
  };
}

export function textIn(parts: readonly { type: string; text?: string }[], type: 'text' | 'reasoning'): string {
  return parts.map((part) => (part.type === type ? part.text : '')).join('');
}

/** A provider with `textResults` gets no other kind. */
export function resultText({ output }: LanguageModelV4ToolResultPart): string {
  return output.type === 'text' || output.type === 'error-text' ? output.value : '';
}
