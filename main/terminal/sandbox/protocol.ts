import { z } from 'zod';
import type { Variables } from '../../processes/environment.ts';
import type { ShellOptions, TerminalProcess, Wiring } from '../shell-process.ts';
import { MAX_PORTS } from './relay.ts';

const port = z.int().min(1).max(65_535);

const relayMessage = z.union([
  z.object({ type: z.literal('dial'), stream: z.string(), port }),
  z.object({ type: z.literal('chunk'), stream: z.string(), data: z.string() }),
  z.object({ type: z.enum(['taken', 'end', 'drop']), stream: z.string() }),
]);
export type RelayMessage = z.infer<typeof relayMessage>;

/** What the supervisor says. Contained code can take it over, so all of this is checked, and none of it is trusted. */
export const report = z.union([
  z.object({ type: z.enum(['data', 'state', 'folder']), id: z.string(), text: z.string() }),
  z.object({ type: z.literal('exit'), id: z.string(), exitCode: z.int() }),
  z.object({ type: z.literal('answer'), ticket: z.int(), value: z.unknown().optional() }),
  z.object({ type: z.literal('ready'), variables: z.record(z.string().regex(/^\w+$/), z.string()) }),
  z.object({ type: z.literal('ports'), ports: z.array(port).max(MAX_PORTS) }),
  relayMessage,
]);
export type Report = z.infer<typeof report>;

export type Method = Exclude<keyof TerminalProcess, 'pid' | 'tidy' | 'folder' | 'readState'>;

/** What the supervisor is told. It answers an order that has a ticket. */
export type Order = { ticket?: number } & (
  | ({ type: 'open' } & Omit<ShellOptions, 'children'> & Pick<Wiring, 'id' | 'nonce' | 'size'>)
  | { type: 'call'; id: string; method: Method; args: unknown[] }
  /** The ports of the workspace's other sandboxes. */
  | { type: 'neighbours'; ports: number[] }
  | { type: 'look' }
  | RelayMessage
);

/** All that the keeper needs to start a sandbox. Paths are literal. */
export interface Plan {
  writable: string[];
  readOnly: string[];
  hidden: string[];
  /** Exceptions to `hidden`. */
  readable: string[];
  hiddenPatterns: string[];
  /** Empty folders that Belay made in the workspace. */
  held: string[];
  programs: { bwrap: string; socat: string; rg: string };
  supervisor: string[];
  env: Variables;
}

export type ToKeeper =
  | { type: 'start'; plan: Plan }
  | { type: 'verdict'; ticket: number; allowed: boolean }
  | { type: 'end' };
export interface HostRequest {
  ticket: number;
  host: string;
  port: number | undefined;
}
