import { execFile, execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';

export interface ProcessEntry {
  pid: number;
  parent: number;
  group: number;
  /** Known on Linux only. */
  session?: number;
  /** The group that has its terminal's keyboard. */
  foreground: number;
  environment: () => string;
}

/** A process can end, or belong to someone else, at any moment. */
export function attempt<Value>(look: () => Value): Value | undefined {
  try {
    return look();
  } catch {
    return undefined;
  }
}

export function readProc(path: string): string {
  return attempt(() => readFileSync(`/proc/${path}`, 'latin1')) ?? '';
}

const idsOf = (pid: number | 'self'): number[] =>
  /^NSpid:\s*(.*)$/m
    .exec(readProc(`${pid}/status`))?.[1]
    ?.split(/\s+/)
    .map(Number) ?? [];

let depth: number | undefined;

/** In a sandbox that root has started, `/proc` numbers processes as a namespace further out does. */
const ownDepth = (): number => (depth ??= Math.max(idsOf('self').length - 1, 0));

/** The id that takes a signal to a listed process. */
export function signalId(listed: number): number | undefined {
  return ownDepth() === 0 ? listed : idsOf(listed)[ownDepth()];
}

/** The id under which this process, or a child of it, is listed. */
export function listedId(pid: number): number {
  return ownDepth() === 0 ? pid : (fromProc().find((entry) => signalId(entry.pid) === pid)?.pid ?? Number.NaN);
}

/** Empty when the process is gone. */
export async function commandLineOf(pid: number): Promise<string> {
  if (process.platform === 'linux') return readProc(`${pid}/cmdline`);
  return new Promise((resolve) => {
    execFile('/bin/ps', ['-ww', '-o', 'command=', '-p', String(pid)], (_error, stdout) => resolve(stdout));
  });
}

function fromProc(): ProcessEntry[] {
  return readdirSync('/proc')
    .filter((name) => /^\d+$/.test(name))
    .flatMap((pid) => {
      const stat = readProc(`${pid}/stat`);
      const [state, parent, group, session, , foreground] = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
      if (!stat || state === 'Z') return [];
      const ids = { pid: Number(pid), parent: Number(parent), group: Number(group), session: Number(session) };
      return [{ ...ids, foreground: Number(foreground), environment: () => readProc(`${pid}/environ`) }];
    });
}

function fromPs(): ProcessEntry[] {
  const table = execFileSync('/bin/ps', ['-axwwE', '-o', 'pid=,ppid=,pgid=,tpgid=,command='], {
    encoding: 'utf8',
    maxBuffer: Infinity,
  });
  return [...table.matchAll(/^ *(\d+) +(\d+) +(\d+) +(-?\d+) (.*)$/gm)].map(
    ([, pid, parent, group, foreground, rest = '']) => ({
      pid: Number(pid),
      parent: Number(parent),
      group: Number(group),
      foreground: Number(foreground),
      environment: () => rest,
    }),
  );
}

/** The running processes of a Linux or macOS system. */
export function listProcesses(): ProcessEntry[] {
  return process.platform === 'linux' ? fromProc() : fromPs();
}
