import { BadResponse } from './transport.ts';

/** What an error says, whether it is a response, an event in a stream, or comes from Node's or Electron's `fetch`. */
export interface Symptoms {
  /** Set whenever the server answered. */
  status?: number;
  /** The server's or the network's own words. */
  reason: string;
  /** The reason with every code that came with it, to match against. */
  detail: string;
  /** How long the server asked to wait, in milliseconds. */
  wait?: number;
}

const MAX_DETAIL = 20_000;

function field(value: unknown, name: string): unknown {
  return typeof value === 'object' && value !== null ? (value as Record<string, unknown>)[name] : undefined;
}

/** Servers nest their words in many ways: `{error: {message}}`, `{error: '…'}`, `{detail}`, or a list of those. */
function wordsIn(value: unknown): string | undefined {
  if (typeof value !== 'object' || value === null) return typeof value === 'string' ? value : undefined;
  return ['error', 'message', 'detail', 'msg', '0'].map((name) => wordsIn(field(value, name))).find(Boolean);
}

function reasonIn(body: string): string {
  try {
    return wordsIn(JSON.parse(body)) ?? '';
  } catch {
    return body.trimStart().startsWith('<') ? '' : body;
  }
}

function askedWait({ headers, body }: BadResponse): number | undefined {
  const after = headers.get('retry-after') ?? '';
  const wait = [
    Number.parseFloat(headers.get('retry-after-ms') ?? ''),
    /^[\d.]+$/.test(after) ? Number(after) * 1000 : Date.parse(after) - Date.now(),
    // Gemini says it in the body.
    Number(/"retryDelay":\s*"([\d.]+)s"/.exec(body)?.[1]) * 1000,
  ].find(Number.isFinite);
  return wait === undefined ? undefined : Math.max(0, wait);
}

function causesOf(error: unknown): unknown[] {
  const chain = [error];
  for (let cause = field(error, 'cause'); cause && !chain.includes(cause); cause = field(cause, 'cause')) {
    chain.push(cause);
  }
  return chain;
}

export function symptomsOf(error: unknown): Symptoms {
  if (error instanceof BadResponse) {
    const { status, body } = error;
    return { status, reason: reasonIn(body), detail: body.slice(0, MAX_DETAIL), wait: askedWait(error) };
  }
  const chain = causesOf(error);
  // An event that fails the SDK's schema is kept in `value`, and is often an error in a shape of the server's own.
  const event = error instanceof Error ? field(error, 'value') : error;
  const status = [field(error, 'statusCode'), field(event, 'code')]
    .map(Number)
    .find((code) => code >= 400 && code < 600);
  const said = wordsIn(event);
  const root = chain.at(-1);
  const reason = said ?? wordsIn(event === undefined ? root : error) ?? wordsIn(field(root, 'code')) ?? '';
  const codes = chain.flatMap((link) => [field(link, 'code'), field(link, 'type'), field(link, 'responseBody')]);
  return {
    // An error event that names no status is the server's own failure.
    status: status ?? (said === undefined ? undefined : 500),
    reason,
    detail: [reason, ...codes]
      .filter((text) => typeof text === 'string')
      .join(' ')
      .slice(0, MAX_DETAIL),
  };
}
