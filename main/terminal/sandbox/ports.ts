import type { Server } from 'node:net';
import { type Duplex, duplexPair } from 'node:stream';
import { listen } from './relay.ts';
import type { Sandbox } from './sandbox.ts';

const FIRST_OPEN_PORT = 1024;

/** Each sandbox has a network of its own. This lets the user, and a workspace's other sandboxes, reach its servers. */
export class Ports {
  readonly #sandboxes: ReadonlySet<Sandbox>;
  readonly #servers = new Map<number, Promise<Server | undefined>>();

  constructor(sandboxes: ReadonlySet<Sandbox>) {
    this.#sandboxes = sandboxes;
  }

  update(): void {
    const all = [...new Set([...this.#sandboxes].flatMap(({ ports }) => ports))];
    for (const [port, server] of this.#servers) {
      if (all.includes(port)) continue;
      this.#servers.delete(port);
      void server.then((listening) => listening?.close());
    }
    for (const port of all.filter((each) => each >= FIRST_OPEN_PORT && !this.#servers.has(each)))
      this.#servers.set(
        port,
        listen(port, (socket) => this.#carry(socket, port)),
      );
    for (const sandbox of this.#sandboxes)
      sandbox.send({ type: 'neighbours', ports: all.filter((port) => !sandbox.ports.includes(port)) });
  }

  /** Whether a port is open on the user's own loopback address. */
  async isShared(port: number): Promise<boolean> {
    return (await this.#servers.get(port)) !== undefined;
  }

  /** Leads only into a sandbox, whichever port contained code names. */
  dial(port: number): Duplex {
    const [near, far] = duplexPair();
    near.on('close', () => far.push(null));
    far.on('close', () => near.push(null));
    this.#carry(far, port);
    return near;
  }

  #carry(socket: Duplex, port: number): void {
    const owner = [...this.#sandboxes].find(({ ports }) => ports.includes(port));
    if (owner) owner.relay.carry(socket, port);
    else socket.destroy();
  }
}
