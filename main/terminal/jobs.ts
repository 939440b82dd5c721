import type { Command } from './command.ts';
import type { Terminal } from './terminal.ts';

/** A command of the agent. Its id goes on meaning this command when its terminal has moved on, or is closed. */
export interface Job {
  id: string;
  callId: string;
  terminal: Terminal;
  command: Command;
}

const MAX_ENDED_JOBS = 50;

/** The commands of a chat whose ids the model has been given. */
export class Jobs {
  readonly #kept = new Map<string, Job>();
  readonly #counts = new WeakMap<Terminal, number>();

  /** The first job of a terminal that is kept has that terminal's id. */
  create(callId: string, terminal: Terminal, command: Command): Job {
    const count = this.#counts.get(terminal);
    return { id: count ? `${terminal.id}_${count + 1}` : terminal.id, callId, terminal, command };
  }

  keep(job: Job): void {
    this.#counts.set(job.terminal, (this.#counts.get(job.terminal) ?? 0) + 1);
    this.#kept.set(job.id, job);
    const ended = [...this.#kept.values()].filter(({ command }) => command.end);
    for (const { id } of ended.slice(0, -MAX_ENDED_JOBS)) this.#kept.delete(id);
  }

  find(id: string): Job {
    const job = this.#kept.get(id);
    if (job) return job;
    throw new Error(`This chat has no terminal ${id}. Its terminals: ${[...this.#kept.keys()].join(', ') || 'none'}.`);
  }

  startedBy(callId: string): Job | undefined {
    return [...this.#kept.values()].find((job) => job.callId === callId);
  }
}
