import type { ChildProcess } from 'node:child_process';
import { existsSync } from 'node:fs';
import { setTimeout as delay } from 'node:timers/promises';
import { stripVTControlCharacters } from 'node:util';
import { deserializeMessage, serializeMessage } from '@modelcontextprotocol/sdk/shared/stdio.js';
import type { Transport } from '@modelcontextprotocol/sdk/shared/transport.js';
import type { JSONRPCMessage } from '@modelcontextprotocol/sdk/types.js';
import type { Family } from '../../processes/children.ts';
import { startChild } from '../../processes/start-child.ts';
import type { Command } from '../server-types.ts';
import { excerpt, tooLarge } from './failures.ts';
import { errorInstead, Lines } from './lines.ts';
import type { Log } from './log.ts';

interface StdioOptions {
  family: Family;
  messageBytes: number;
  log: Log;
  onOutput: (lastLine: string) => void;
  onLost: (error: Error) => void;
}

const EXIT_MS = 300;
const TAIL_CHARACTERS = 2000;
const TAIL_LINES = 15;

/** Unlike the SDK's transport, this ends the whole process tree, and a bad message costs only its own request. */
export class StdioTransport implements Transport {
  onmessage?: (message: JSONRPCMessage) => void;
  onclose?: () => void;
  readonly #command: Command;
  readonly #options: StdioOptions;
  #child: ChildProcess | undefined;
  #exited: Promise<unknown> | undefined;
  #closed: Promise<void> | undefined;
  #tail = '';
  #junk = '';

  constructor(command: Command, options: StdioOptions) {
    this.#command = command;
    this.#options = options;
  }

  /** The end of what it printed besides messages, to follow a sentence on a failure. */
  get lastOutput(): string {
    const lines = this.#lastLines().slice(-TAIL_LINES);
    return lines.length > 0 ? ` Its last output:\n${lines.join('\n')}` : '';
  }

  async start(): Promise<void> {
    const { command, args, cwd, env } = this.#command;
    const { family, onLost } = this.#options;
    // The system reports this as a missing command.
    if (!existsSync(cwd)) throw new Error(`The folder ${cwd} does not exist. Correct "cwd".`);
    const child = (this.#child = startChild(command, args, {
      cwd,
      env,
      family,
      onExit: (ended) => void ended.then((how) => onLost(new Error(`The server ${how}.${this.lastOutput}`))),
    }));
    this.#exited = new Promise((resolve) => child.on('exit', resolve).on('error', resolve));
    child.on('error', (error) => onLost(new Error(whyNotStarted(command, error))));
    // A broken pipe means an exit, which says more.
    child.stdin?.on('error', () => {});
    child.stderr?.setEncoding('utf8').on('data', (text: string) => this.#print(text));
    this.#readMessages(child);
  }

  async send(message: JSONRPCMessage): Promise<void> {
    this.#child?.stdin?.write(serializeMessage(message));
  }

  close(): Promise<void> {
    return (this.#closed ??= this.#end());
  }

  async #end(): Promise<void> {
    this.#child?.stdin?.end();
    await Promise.race([this.#exited, delay(EXIT_MS)]);
    if (this.#child) await this.#options.family.end();
    for (const stream of this.#child?.stdio ?? []) stream?.destroy();
    this.onclose?.();
  }

  #readMessages({ stdout }: ChildProcess): void {
    const { messageBytes, log, onLost } = this.#options;
    const lines = new Lines(messageBytes, {
      line: (line) => this.#receive(line.toString()),
      overlong: (edges) => {
        log.line(tooLarge(messageBytes));
        const error = errorInstead(edges, tooLarge(messageBytes));
        if (error) this.onmessage?.(error);
      },
    });
    stdout?.on('data', (chunk: Buffer) => {
      lines.push(chunk);
      if (lines.isEndless) onLost(new Error(tooLarge(messageBytes)));
      if (this.#junk) this.#print(this.#junk);
      this.#junk = '';
      // Node would read a flood in runs of 2 MB, while the window waits.
      stdout.pause();
      setImmediate(() => stdout.resume());
    });
  }

  #receive(line: string): void {
    // Output without a newline of its own ends up in front of the next message.
    const start = line.startsWith('{') ? 0 : line.search(/\{\s*"(jsonrpc|result|error|method|id)"/);
    if (start !== 0) this.#noteJunk(start < 0 ? line : line.slice(0, start));
    if (start < 0) return;
    const text = line.slice(start);
    let message: JSONRPCMessage | undefined;
    try {
      message = deserializeMessage(text);
    } catch {
      this.#noteJunk(text);
      message = errorInstead(text, `The server's answer is not valid JSON-RPC: ${excerpt(text, 200)}`);
    }
    if (message) this.onmessage?.(message);
  }

  #noteJunk(text: string): void {
    if (text.trim()) this.#junk += `[stdout] ${excerpt(text)}\n`;
  }

  #print(raw: string): void {
    const text = stripVTControlCharacters(raw);
    this.#tail = (this.#tail + text).slice(-TAIL_CHARACTERS);
    this.#options.log.write(text);
    this.#options.onOutput(excerpt(this.#lastLines().at(-1) ?? '', 200));
  }

  #lastLines(): string[] {
    return this.#tail.split(/[\r\n]+/).filter((line) => line.trim());
  }
}

function whyNotStarted(command: string, error: NodeJS.ErrnoException): string {
  if (error.code === 'EACCES') return `"${command}" is not executable.`;
  if (error.code !== 'ENOENT') return `"${command}" could not be started: ${error.message}`;
  const hint = /\s/.test(command) ? 'Its arguments belong in "args".' : 'Install it, or give its full path.';
  return `The command "${command}" was not found. ${hint}`;
}
