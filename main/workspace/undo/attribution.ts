import { existsSync } from 'node:fs';
import type { Mark } from '../../../preload/contract/changes.ts';
import { upwards } from '../paths.ts';
import type { Scanned } from './scan.ts';

/** What a call may change. All paths are real ones. */
export interface Reach {
  /** What it says that it writes. */
  writes: string[];
  /** The words of a command, taken as paths. */
  mentions: string[];
  /** It may change any file. */
  anything: boolean;
}

export interface Running {
  reach: Reach;
  /** What it says that it writes. */
  written: Set<string>;
  /** Its other paths, and whether each existed at its start. */
  mentioned: Map<string, boolean>;
  /** The paths that are looked at singly, each with the identity of what was there at its start. */
  watched: Map<string, string | undefined>;
  started: number;
  ended?: number;
  /** Another chat was running something that may change any file. */
  overlapped: boolean;
}

/** What a chat is doing. */
export interface Activity {
  calls: Map<string, Running>;
  /** A command has outlived its call. */
  lingers?: boolean;
  /** It was open when Belay ended, or the store failed. */
  cutOff?: true;
}

export interface Attribution {
  mark: Mark | null;
  /** Something of the chat's was running. */
  own: boolean;
}

/** File times come from a clock that lags. */
export const CLOCK_LAG_MS = 50;
const CLOCK_TICK_MS = process.platform === 'win32' ? 20 : 2;
/** A formatter that names a file has ended by then, and a test run or a server that names it has not. */
const NAMED_FILE_PATIENCE = 10;

/** Judges whether a change is a chat's, given the calls that other chats are running in its workspace. */
export function attribute(
  { path, time }: Scanned,
  chat: Activity,
  rivals: readonly Running[],
  longCallMs: number,
): Attribution {
  if (chat.cutOff) return { mark: 'closed', own: true };
  const calls = [...chat.calls.values()].filter(({ started }) => time === undefined || time > started - CLOCK_LAG_MS);
  const paths = upwards(path);
  const lengthOf = ({ started, ended = Date.now() }: Running): number => (ended - started) / longCallMs;
  const names = ({ written, mentioned }: Running): boolean =>
    paths.some((each) => written.has(each) || mentioned.has(each));
  // `pytest tests` names a folder in which the user may go on working, and `rm -r tests` one that is then gone.
  const vouches = (call: Running): boolean =>
    paths.some((each) => {
      const existed = call.mentioned.get(each);
      if (call.written.has(each)) return true;
      if (existed === undefined) return false;
      return lengthOf(call) <= (each === path ? NAMED_FILE_PATIENCE : 1) || existed !== existsSync(each);
    });
  // The look after a call can come a good while after its end.
  if (time && calls.length > 0 && calls.every(({ ended = Infinity }) => time > ended + CLOCK_TICK_MS))
    return { mark: 'meanwhile', own: true };
  if (calls.some(vouches)) return { mark: null, own: true };
  const blind = calls.find(({ reach }) => reach.anything);
  if (!blind) return { mark: rivals.length > 0 ? 'chat' : 'meanwhile', own: chat.lingers ?? false };
  if (blind.overlapped || rivals.some(names)) return { mark: 'chat', own: true };
  return { mark: lengthOf(blind) > 1 ? 'unnamed' : null, own: true };
}
