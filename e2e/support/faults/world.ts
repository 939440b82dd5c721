import { chmodSync, existsSync, readdirSync, readlinkSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import type { ChatEvent } from '../../../preload/contract/chat.ts';
import type { ModelServer, Step } from '../providers/server.ts';
import type { Scratch } from '../scratch.ts';
import { sql } from './sql.ts';

/** The same numbers from 0 to `below` for the same seed. */
export function dice(seed: number) {
  let state = Math.imul(seed, 0x9e3779b1);
  return (below: number) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * below);
  };
}
export type Dice = ReturnType<typeof dice>;

/** The name that a command or file carries, from any text that shows it. */
export const markIn = (text: string) => /\b(?:job|note|cut)-\d+/.exec(text)?.[0] ?? '';

const REAPING_MS = 20_000;

/**
 * A project in which every call leaves a trace, a model that makes such calls, and the checks on what remains.
 * An `endless` model never ends its turn.
 */
export function createWorld(scratch: Scratch, model: ModelServer, roll: Dice, { endless = false } = {}) {
  scratch.write({
    mark: '#!/bin/sh\necho "$1" >> ../ledger || exit\n[ -z "$2" ] || exec sleep 600\n',
    '../ledger': '',
  });
  chmodSync(join(scratch.root, 'mark'), 0o755);
  const databaseFile = join(scratch.userData, 'chats.db');
  /** What the user has seen: events as JSON by their place in the log, messages taken, and their own yeses. */
  const seen = { events: new Map<number, string>(), messages: new Set<string>(), approved: new Set<string>() };
  const counts = { cuts: 0 };
  /** The files and jobs that were shown as done, and so were looked for. */
  const traced = new Set<string>();
  let number = 0;

  const command = (line: string, more = {}): [string, object] => ['run_in_terminal', { command: line, ...more }];
  const file = (name: string): [string, object] => ['create_file', { filePath: name, content: name }];
  const cut = (step: Step) => (counts.cuts++, step);
  const steps: (() => Step)[] = [
    () => ({ text: ['Running ', 'it.'], calls: [command(`./mark job-${++number}`)] }),
    () => ({ calls: [command(`./mark job-${++number}`), file(`note-${++number}`), command(`./mark job-${++number}`)] }),
    () => ({ calls: [command(`(setsid nohup ./mark job-${++number} stay >/dev/null 2>&1 &)`)] }),
    () => ({ calls: [command(`./mark job-${++number} stay`, { isBackground: true })] }),
    () => ({ calls: [file(`note-${++number}`), ['read_file', { filePath: 'mark' }]] }),
    () => ({ text: 'Some more words. '.repeat(roll(400) + 1), calls: endless ? [file(`note-${++number}`)] : [] }),
    () =>
      roll(2)
        ? cut({
            calls: [file(`cut-${++number}`), ['run_in_terminal', `{"command":"./mark cut-${++number}`]],
            end: 'drop',
          })
        : cut({ calls: [command(`./mark cut-${++number}`)], end: 'drop' }),
  ];
  const next = (): Step => {
    model.script(next);
    return steps[roll(steps.length)]();
  };
  model.script(next);

  const stored = () => {
    const select = 'SELECT seq, event FROM events UNION ALL SELECT 0, message FROM queued';
    const rows = sql<{ seq: number; event: string }>(databaseFile, select);
    return { events: new Map(rows.map(({ seq, event }) => [seq, event])), text: rows.map(({ event }) => event).join() };
  };

  /** By their working folder, which owes nothing to the marks by which Belay finds them. */
  const processes = () =>
    readdirSync('/proc')
      .filter((pid) => {
        try {
          return /^\d+$/.test(pid) && readlinkSync(`/proc/${pid}/cwd`).startsWith(scratch.base);
        } catch {
          return false;
        }
      })
      .map(Number);

  const ledger = () => scratch.read('../ledger').split('\n').filter(Boolean);

  function* lost(ran: string[]) {
    if (seen.events.size + seen.messages.size === 0) return;
    const { events, text } = stored();
    const calls = new Map<string, string>();
    for (const message of seen.messages) if (!text.includes(JSON.stringify(message))) yield message;
    for (const [seq, json] of seen.events) {
      if (events.get(seq) !== json) yield json.slice(0, 200);
      const event = JSON.parse(json) as ChatEvent;
      // A job that stays is shown as started, which may be before it has left its trace.
      if (event.type === 'decision' && !event.label.subject.includes('stay'))
        calls.set(event.callId, markIn(event.label.subject));
      if (event.type !== 'result' || event.status !== 'ok') continue;
      const name = calls.get(event.callId) ?? '';
      const isNote = name.startsWith('note');
      if (!isNote && !(name && event.summary.exitCode === 0)) continue;
      traced.add(name);
      if (isNote ? !existsSync(join(scratch.root, name)) || scratch.read(name) !== name : !ran.includes(name))
        yield name;
    }
  }

  return {
    seen,
    counts,
    traced,
    databaseFile,
    ledger,
    /** After damage, what was shown cannot be demanded back. */
    forget: () => {
      seen.events.clear();
      seen.messages.clear();
    },
    /** What went wrong, once the app is dead. */
    violations: async (patience = REAPING_MS) => {
      for (const end = Date.now() + patience; processes().length > 0 && Date.now() < end;) await setTimeout(20);
      const ran = ledger();
      const fromCutStreams = readdirSync(scratch.root).filter((name) => name.startsWith('cut-'));
      return [
        ...[...lost(ran)].map((what) => `lost: ${what}`),
        ...ran.filter((name, index) => ran.indexOf(name) < index).map((name) => `ran twice: ${name}`),
        ...[...ran.filter((name) => !seen.approved.has(name)), ...fromCutStreams].map((name) => `unapproved: ${name}`),
        ...processes().map((pid) => `left running: ${pid}`),
        ...model.rejections.splice(0).map((reason) => `history rejected: ${reason}`),
      ];
    },
  };
}
export type World = ReturnType<typeof createWorld>;
