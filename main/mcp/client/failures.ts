import { messageOf } from '../../../preload/contract/errors.ts';

export interface Challenge {
  resourceMetadataUrl?: URL;
  scope?: string;
}

/** The server refused the request before running it, so it can be sent again after a sign-in. */
export class SignInNeeded extends Error {
  readonly challenge: Challenge;

  constructor(message: string, challenge: Challenge) {
    super(message);
    this.challenge = challenge;
  }
}

/** The server refused the request before running it, so it can be sent again in a new session. */
export class SessionLost extends Error {}

/** The request may have run. */
export class Unreachable extends Error {}

export class HttpFailure extends Error {
  readonly status: number;

  constructor(status: number, body: string) {
    super(`The server answered HTTP ${status}${body.trim() && !/^\s*</.test(body) ? `: ${excerpt(body)}` : '.'}`);
    this.status = status;
  }
}

export function excerpt(text: string, length = 500): string {
  return text.length > length ? `${text.slice(0, length).trim()}…` : text.trim();
}

export function reason(error: unknown): string {
  // Each SDK that an error passes through adds this prefix again.
  return excerpt(messageOf(error).replace(/^(MCP error -?\d+: )+/, ''), 4000);
}

export function tooLarge(bytes: number): string {
  return `The server sent a message of more than ${bytes / 2 ** 20} MB, which was dropped. Ask it for less.`;
}

/** Whether a failed handshake shows a server of the stateless revision, which has none. */
export function needsNewerRevision(error: unknown): boolean {
  const data = error instanceof Error && 'data' in error ? JSON.stringify(error.data) : '';
  return `${reason(error)} ${data}`.includes('2026-07-28');
}

/** A failure in one line. Of the server's output, that keeps the line most likely to name the cause. */
export function inBrief(message: string): string {
  const [what = '', output = ''] = message.split(' Its last output:\n');
  const lines = output.split('\n').filter((line) => /\w/.test(line) && !/^\s*(at |Node\.js v)/.test(line));
  const cause = lines.findLast((line) => /^\s*[\w.]*(error|exception)\b.*:/i.test(line)) ?? lines.at(-1);
  const brief = excerpt(`${what}${cause ? ` It said: ${cause}` : ''}`.replace(/\s+/g, ' '), 240);
  return /[.…]$/.test(brief) ? brief : `${brief}.`;
}
