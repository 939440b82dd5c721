import { ErrorCode, type JSONRPCMessage } from '@modelcontextprotocol/sdk/types.js';

const NEWLINE = 10;
const EDGE_BYTES = 256;
/** A line that is this many times the limit is taken to have no end. */
const ENDLESS = 16;

export interface LineEvents {
  line: (line: Buffer) => void;
  /** Gets the two ends of a line whose middle was dropped. */
  overlong: (edges: string) => void;
}

/** Splits bytes into lines in linear time, and holds no more of one than `limit`. */
export class Lines {
  #pieces: Buffer[] = [];
  #size = 0;
  #edges: { head: Buffer; tail: Buffer } | undefined;
  readonly #limit: number;
  readonly #events: LineEvents;

  constructor(limit: number, events: LineEvents) {
    this.#limit = limit;
    this.#events = events;
  }

  get isOverlong(): boolean {
    return this.#size > this.#limit;
  }

  get isEndless(): boolean {
    return this.#size > this.#limit * ENDLESS;
  }

  push(chunk: Buffer): void {
    let start = 0;
    for (let end; (end = chunk.indexOf(NEWLINE, start)) >= 0; start = end + 1) {
      this.#add(chunk.subarray(start, end + 1));
      const [pieces, edges] = [this.#pieces, this.#edges];
      [this.#pieces, this.#size, this.#edges] = [[], 0, undefined];
      if (edges) this.#events.overlong(`${edges.head.toString()}…${edges.tail.toString()}`);
      else this.#events.line(Buffer.concat(pieces));
    }
    if (start < chunk.length) this.#add(chunk.subarray(start));
  }

  #add(piece: Buffer): void {
    this.#size += piece.length;
    this.#pieces.push(piece);
    if (!this.isOverlong) return;
    const pieces = this.#pieces.splice(0);
    const last = [this.#edges?.tail ?? Buffer.alloc(0), ...pieces.slice(-EDGE_BYTES)];
    this.#edges = {
      head: this.#edges?.head ?? Buffer.concat(pieces, Math.min(EDGE_BYTES, this.#size)),
      tail: Buffer.concat(last.map((each) => each.subarray(-EDGE_BYTES))).subarray(-EDGE_BYTES),
    };
  }
}

const VERSION = String.raw`(?:"jsonrpc":"2\.0",)?`;
const ID_FIRST = new RegExp(String.raw`^(?:data:)?\{${VERSION}"id":(\d+),${VERSION}"(?:result|error)"`);
const ID_LAST = new RegExp(String.raw`^(?:data:)?\{${VERSION}"(?:result|error)".*"id":(\d+)(?:,"jsonrpc":"2\.0")?\}$`);

/** An error in place of an answer that cannot be read. Its id is before or after the result, so its ends tell it. */
export function errorInstead(answer: string, message: string): JSONRPCMessage | undefined {
  const edges = answer.length > 2 * EDGE_BYTES ? answer.slice(0, EDGE_BYTES) + answer.slice(-EDGE_BYTES) : answer;
  const compact = edges.replace(/\s/g, '');
  const id = (ID_FIRST.exec(compact) ?? ID_LAST.exec(compact))?.[1];
  return id ? { jsonrpc: '2.0', id: Number(id), error: { code: ErrorCode.ParseError, message } } : undefined;
}
