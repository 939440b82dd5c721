import type { ModelServer, Step } from './providers/server.ts';

type Request = ModelServer['requests'][number];

export const isSummary = ({ system }: Request): boolean => system.startsWith('You write notes');

interface Habits {
  /** Answers each request that fits, other than for a summary. */
  reply: (request: Request) => Step;
  summary?: (request: Request) => Step;
  /** Its refusals do not say how much it holds. */
  terse?: boolean;
}

/**
 * Has the scripted model hold `size` tokens and refuse longer requests. It counts more tokens in a request than Belay
 * estimates. What it returns can be changed as a test goes on.
 */
export function holdOnly(model: ModelServer, size: number, habits: Habits) {
  const state = { size, refused: 0, summaries: 0, ...habits };
  const answer = (request: Request): Step => {
    model.script(answer);
    if (Buffer.byteLength(JSON.stringify(request.body)) / 3.6 > state.size) {
      state.refused++;
      const message = state.terse
        ? 'The prompt is too long'
        : `This model's maximum context length is ${state.size} tokens`;
      return { status: 400, message };
    }
    if (!isSummary(request)) return state.reply(request);
    state.summaries++;
    return state.summary?.(request) ?? { text: `NOTES ${state.summaries}` };
  };
  model.script(answer);
  return state;
}
