import { chmodSync, statSync } from 'node:fs';
import { connect, type Server } from 'node:net';
import { dirname } from 'node:path';
import { spawn } from 'node-pty';
import { messageOf } from '../../../preload/contract/errors.ts';
import { Children } from '../../processes/children.ts';
import { attempt, readProc } from '../../processes/process-table.ts';
import { ShellProcess } from '../shell-process.ts';
import { withDialect } from '../shells.ts';
import { readMessages } from './lines.ts';
import type { Order, Report } from './protocol.ts';
import { listen, MAX_PORTS, Relay } from './relay.ts';

const LOOK_MS = 250;
/** Where the library's proxy listens. */
const PROXY_PORTS = new Set([1080, 3128]);

/** Writes to a pipe block, which holds back a program that prints faster than Belay reads. */
const send = (report: Report): void => void process.stdout.write(`${JSON.stringify(report)}\n`);

/** The ports on which something in the sandbox listens, each with the address that reaches it. */
function listening(): Map<number, string> {
  // To print a table, the kernel goes through the whole machine's, which takes milliseconds. Counting is free.
  const [v6 = 0, v4 = 0] = ['6', ''].map((family) =>
    Number(/^TCP6?: inuse (\d+)/m.exec(readProc(`net/sockstat${family}`))?.[1] ?? Infinity),
  );
  const of = (table: string, address: string, count: number): [number, string][] =>
    count === 0 || v4 + v6 === PROXY_PORTS.size
      ? []
      : [...readProc(`net/${table}`).matchAll(/^ *\d+: \w+:(\w{4}) \S+ 0A /gm)].map(([, port = '']) => [
          Number.parseInt(port, 16),
          address,
        ]);
  const all = [...of('tcp6', '::1', v6), ...of('tcp', '127.0.0.1', v4)];
  return new Map(all.filter(([port]) => !PROXY_PORTS.has(port)));
}

/** A hidden folder is an empty one in memory. A write there should fail, and not just vanish. */
function seal(folder: string): void {
  const stats = statSync(folder);
  if (stats.isDirectory() && stats.dev !== statSync(dirname(folder)).dev) chmodSync(folder, 0o555);
}

/** Runs in the sandbox, and holds its shells with their command and state files, which Belay itself never opens. */
export function supervise(reaperScript: string, hidden: string[]): void {
  const children = new Children(reaperScript);
  const shells = new Map<string, { shell: ShellProcess; tellFolder: () => void }>();
  const neighbours = new Map<number, Promise<Server | undefined>>();
  const relayed = new Set<number>();
  let addresses = new Map<number, string>();
  const relay = new Relay('in', send, (port) => {
    const host = addresses.get(port);
    return host ? connect({ port, host, allowHalfOpen: true, noDelay: true }) : undefined;
  });
  let told = '';

  const look = (): void => {
    for (const { tellFolder } of shells.values()) tellFolder();
    addresses = listening();
    const ports = [...addresses.keys()].filter((port) => !relayed.has(port)).toSorted((a, b) => a - b);
    if (told !== ports.join()) send({ type: 'ports', ports: ports.slice(0, MAX_PORTS) });
    told = ports.join();
  };

  const open = ({ id, nonce, size, ...options }: Extract<Order, { type: 'open' }>): number => {
    const stateMark = `;V;${nonce}`;
    let [tail, folder] = ['', ''];
    const tellFolder = (): void => {
      const now = shell.folder() ?? folder;
      if (now !== folder) send({ type: 'folder', id, text: (folder = now) });
    };
    const onData = (text: string): void => {
      if ((tail + text).includes(stateMark))
        send({ type: 'state', id, text: shell.readState()?.toString('base64') ?? '' });
      tail = (tail + text).slice(1 - stateMark.length);
      tellFolder();
      send({ type: 'data', id, text });
    };
    const shell = new ShellProcess(
      { ...options, shell: withDialect(options.shell), children },
      { id, nonce, size, spawn, onData, onExit: (exitCode) => send({ type: 'exit', id, exitCode }) },
    );
    shells.set(id, { shell, tellFolder });
    return shell.pid;
  };

  const meet = async (ports: number[]): Promise<void> => {
    for (const [port, server] of neighbours) {
      if (ports.includes(port)) continue;
      neighbours.delete(port);
      (await server)?.close();
      relayed.delete(port);
    }
    const own = listening();
    for (const port of ports.filter((each) => !neighbours.has(each) && !own.has(each))) {
      relayed.add(port);
      neighbours.set(
        port,
        listen(port, (socket) => relay.carry(socket, port)),
      );
    }
  };

  const obey = async (order: Order): Promise<unknown> => {
    if (order.type === 'open') return open(order);
    if (order.type === 'neighbours') return meet(order.ports);
    if (order.type === 'look') return look();
    if (order.type !== 'call') return relay.receive(order);
    const { shell } = shells.get(order.id) ?? {};
    const value: unknown = await (shell && Reflect.apply(shell[order.method], shell, order.args));
    if (order.method !== 'kill') return value;
    shells.delete(order.id);
    return look();
  };

  for (const folder of hidden) attempt(() => seal(folder));
  readMessages(process.stdin, (message) => {
    const order = message as Order;
    void obey(order)
      .catch((error: unknown) => {
        if (!('id' in order)) return;
        send({ type: 'data', id: order.id, text: `${messageOf(error)}\r\n` });
        send({ type: 'exit', id: order.id, exitCode: 127 });
      })
      .then((value) => order.ticket !== undefined && send({ type: 'answer', ticket: order.ticket, value }));
  });
  process.stdin.on('close', () => process.exit());
  setInterval(look, LOOK_MS);
  send({ type: 'ready', variables: process.env as Record<string, string> });
}
