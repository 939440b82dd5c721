import { execFile } from 'node:child_process';
import { readdirSync, readlinkSync } from 'node:fs';
import { promisify } from 'node:util';
import { attempt, listProcesses, readProc } from '../processes/process-table.ts';

/** `secret` is input that only the user may type. */
export type Wanted = 'input' | 'secret';

export interface Evidence {
  /** The text left of the cursor, and the last lines of output. */
  line: string;
  recent: string;
  /** The terminal's modes, where the system tells. */
  modes?: { canonical: boolean; echo: boolean };
  /** What the foreground programs are blocked on, where the system tells. */
  blockedOn?: 'terminal' | 'events' | 'other';
}

const SECRET =
  /(pass(word|phrase|code)|\bpin\b|secret|token|api key|(verification|one-time) code)(?!s?[ _-](name|id|label|file|path|type|length|scope)s?\b)[^\n]{0,80}[:?>] ?$/i;
const QUESTION =
  /([[(]\w+(\/\w+)+[\])][:? ]*|press (any key|enter|return)[^\n]*|\(END\)|--More--[^\n]*|>>> |\(Pdb\) |\(gdb\) )$/i;
const PROMPT = /[:?>$#%❯›»)\]] $|\S[?>]$/;
/** Clear enough to count on the line above the cursor. */
const CHOICE = /[[(]y(es)?\/no?[\])][:? ]*$/i;
/** Menus hide the cursor and leave it below their question. */
const MENU = /^\s*[?◆] \S.*$(\n.*){0,15}\s*(?!\n)$/m;

/** Whether a program that has gone quiet is waiting for the keyboard. Silence alone never counts. */
export function judgeEvidence({ line, recent, modes, blockedOn }: Evidence): Wanted | undefined {
  if (blockedOn === 'other') return undefined;
  const hidden = modes?.canonical === true && !modes.echo;
  const asks = blockedOn === 'terminal' || hidden || SECRET.test(line) || QUESTION.test(line) || PROMPT.test(line);
  if (asks) return hidden || SECRET.test(line) ? 'secret' : 'input';
  if (blockedOn === 'events' && !line && CHOICE.test(recent.slice(-200))) return 'input';
  return modes?.canonical === false && MENU.test(recent) ? 'input' : undefined;
}

/** The numbers of the calls that can wait for a terminal: the kinds of `read`, of `select` and `poll`, and of `epoll`. */
const systemCalls: Partial<Record<NodeJS.Architecture, Record<'read' | 'poll' | 'epoll', number[]>>> = {
  x64: { read: [0, 17, 19], poll: [7, 23, 270, 271], epoll: [232, 281, 441] },
  arm64: { read: [63, 65, 67], poll: [72, 73], epoll: [22, 441] },
};

function findBlock(shellPid: number, device: string, ignoreShellEvents: boolean): Evidence['blockedOn'] {
  const calls = systemCalls[process.arch];
  if (process.platform !== 'linux' || !calls) return undefined;
  const processes = listProcesses();
  const foreground = processes.find(({ pid }) => pid === shellPid)?.foreground;
  const isTerminal = (target: string): boolean => target === device || target === '/dev/tty';
  let found: Evidence['blockedOn'] = 'other';
  for (const { pid } of processes.filter(({ group }) => group === foreground)) {
    const targetOf = (descriptor: string | undefined): string =>
      attempt(() => readlinkSync(`/proc/${pid}/fd/${Number(descriptor)}`)) ?? '';
    const watchedBy = (epoll: string | undefined): string[] =>
      [...readProc(`${pid}/fdinfo/${Number(epoll)}`).matchAll(/^tfd: *(\d+)/gm)].map((match) => targetOf(match[1]));

    for (const thread of attempt(() => readdirSync(`/proc/${pid}/task`)) ?? []) {
      const [call, descriptor, , , timeout = ''] = readProc(`${pid}/task/${thread}/syscall`).trim().split(' ');
      const isIn = (numbers: number[]): boolean => numbers.some((number) => String(number) === call);
      if (isIn(calls.read) && isTerminal(targetOf(descriptor))) return 'terminal';
      const watched = isIn(calls.epoll) ? watchedBy(descriptor) : [];
      // With no timer and no connection, only a key can wake this event loop. A server has a socket.
      const onlyKeys = timeout.endsWith('ffffffff') && !watched.some((target) => target.startsWith('socket:'));
      if (onlyKeys && watched.some(isTerminal)) return 'terminal';
      // A program such as sudo cannot be looked into, and reads as an empty call.
      const mayWait = !call || isIn(calls.poll) || watched.some(isTerminal);
      if (mayWait && (pid !== shellPid || !ignoreShellEvents)) found = 'events';
    }
  }
  return found;
}

export function readModes(device: string): Promise<Evidence['modes']> {
  const flag = process.platform === 'linux' ? '-F' : '-f';
  return promisify(execFile)('/bin/stty', [flag, device, '-a'], { timeout: 1000 }).then(
    ({ stdout }) => ({ canonical: !/-icanon\b/.test(stdout), echo: !/-echo\s/.test(stdout) }),
    () => undefined,
  );
}

export interface Probed {
  pid: number;
  /** The pty's name. Windows has none. */
  device: string | undefined;
  /** The shell's runtime always has threads that wait for events, so those tell nothing. */
  threaded: boolean;
}

export async function probeInput(
  { pid, device, threaded }: Probed,
  text: Pick<Evidence, 'line' | 'recent'>,
): Promise<Wanted | undefined> {
  if (!device) return judgeEvidence(text);
  const blockedOn = findBlock(pid, device, threaded);
  const modes = blockedOn === 'other' ? undefined : await readModes(device);
  return judgeEvidence({ ...text, modes, blockedOn });
}
