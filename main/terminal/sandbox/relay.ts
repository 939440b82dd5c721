import { createServer, type Server } from 'node:net';
import type { Duplex } from 'node:stream';
import type { RelayMessage } from './protocol.ts';

/** So many of a sandbox's ports are relayed. */
export const MAX_PORTS = 32;
const MAX_STREAMS = 1000;
/** A sender waits for each chunk to be taken, so only one that breaks the protocol gets here. */
const MAX_BUFFERED = 4_000_000;

/** Listens on a loopback port. Resolves to nothing if the port is taken. */
export function listen(port: number, accept: (socket: Duplex) => void): Promise<Server | undefined> {
  return new Promise((resolve) => {
    const server = createServer({ allowHalfOpen: true, noDelay: true }, accept).on('error', () => resolve(undefined));
    server.listen(port, '127.0.0.1', () => resolve(server));
  });
}

/** One end of the connections that cross a sandbox's wall as messages. */
export class Relay {
  readonly #streams = new Map<string, Duplex>();
  readonly #side: string;
  readonly #send: (message: RelayMessage) => void;
  readonly #dial: (port: number) => Duplex | undefined;
  #count = 0;

  constructor(side: 'in' | 'out', send: (message: RelayMessage) => void, dial: (port: number) => Duplex | undefined) {
    this.#side = side;
    this.#send = send;
    this.#dial = dial;
  }

  /** Connects a socket of this side with a port of the other. */
  carry(socket: Duplex, port: number): void {
    const stream = `${this.#side}${++this.#count}`;
    this.#send({ type: 'dial', stream, port });
    this.#attach(stream, socket);
  }

  receive(message: RelayMessage): void {
    const { stream } = message;
    const socket = this.#streams.get(stream);
    if (message.type === 'dial') {
      const dialled = !socket && this.#streams.size < MAX_STREAMS && this.#dial(message.port);
      return dialled ? this.#attach(stream, dialled) : this.#send({ type: 'drop', stream });
    }
    if (!socket) return;
    if (socket.writableLength > MAX_BUFFERED) socket.destroy();
    else if (message.type === 'chunk')
      socket.write(Buffer.from(message.data, 'base64'), () => this.#send({ type: 'taken', stream }));
    else if (message.type === 'taken') socket.resume();
    else if (message.type === 'end') socket.end();
    else socket.end(() => socket.destroy());
  }

  close(): void {
    for (const socket of this.#streams.values()) socket.destroy();
  }

  #attach(stream: string, socket: Duplex): void {
    this.#streams.set(stream, socket);
    socket
      .on('data', (data: Buffer) => {
        socket.pause();
        this.#send({ type: 'chunk', stream, data: data.toString('base64') });
      })
      .on('end', () => this.#send({ type: 'end', stream }))
      .on('error', () => socket.destroy())
      .on('close', () => {
        this.#streams.delete(stream);
        this.#send({ type: 'drop', stream });
      });
  }
}
