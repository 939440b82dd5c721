import type { LanguageModelV4CallOptions, LanguageModelV4StreamPart } from '@ai-sdk/provider';
import type { ModelFailure } from '../../../preload/contract/models.ts';

/** A process runs one model, which it gets as its argument. */
export interface Load {
  file: string;
  contextSize: number | undefined;
  threads: number | undefined;
}

export type Job = Pick<LanguageModelV4CallOptions, 'prompt' | 'tools' | 'toolChoice' | 'maxOutputTokens'>;

export type ToEngine = { type: 'job'; job: Job } | { type: 'abort' };

/** Every job gets exactly one `end`. */
export type FromEngine =
  | { type: 'loaded'; contextSize: number; callsTools: boolean }
  | { type: 'part'; part: LanguageModelV4StreamPart }
  | { type: 'end'; failure?: ModelFailure };
