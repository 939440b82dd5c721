import type { CallProgress } from '../../preload/contract/chat.ts';
import { messageOf } from '../../preload/contract/errors.ts';
import type { Job } from '../terminal/jobs.ts';
import { reportEnd } from '../tools/builtin/terminal-report.ts';
import { maskResult } from '../tools/masks.ts';
import { maskOutputFile } from '../tools/output-file.ts';
import type { Live } from './live.ts';
import type { ChatServices, Equipment } from './services.ts';

/** What a command's row shows besides the result of its call: live output, and a later end. Both are masked. */
export class CommandRows {
  readonly #chatId: string;
  readonly #services: ChatServices;
  readonly #equipment: Equipment;
  readonly #live: Live;
  #work = Promise.resolve();

  constructor(chatId: string, services: ChatServices, equipment: Equipment, live: Live) {
    this.#chatId = chatId;
    this.#services = services;
    this.#equipment = equipment;
    this.#live = live;
  }

  showProgress(progress: CallProgress): void {
    this.#inOrder(async () => {
      const secrets = progress.output ? await this.#equipment.secrets() : [];
      this.#live.set({ progress: { ...progress, output: maskResult({ text: progress.output }, secrets, []).text } });
    });
  }

  async hideProgress(callId: string): Promise<void> {
    await this.#work;
    if (this.#live.state.progress?.callId === callId) this.#live.set({ progress: null });
  }

  /** Logs the end of the command that a call has left running. */
  awaitEnd(callId: string): void {
    const job = this.#equipment.context.shell.jobs.startedBy(callId);
    void job?.command.ended.then(() => this.#inOrder(() => this.#logEnd(job)));
  }

  /** Ends the chat's terminals, and logs that of their commands. */
  async close(): Promise<void> {
    await this.#equipment.context.shell.close();
    await this.#work;
  }

  async #logEnd(job: Job): Promise<void> {
    const { database, publish } = this.#services;
    const [end, secrets] = [reportEnd(job), await this.#equipment.secrets()];
    await maskOutputFile(end, secrets, []);
    const { summary = {}, ...detail } = maskResult(end, secrets, []);
    if (!database.find(this.#chatId)) return;
    const event = { type: 'command-end', callId: job.callId, summary } as const;
    const seq = database.append(this.#chatId, { event, detail });
    publish({ type: 'chat', chatId: this.#chatId, update: { type: 'event', seq, event } });
  }

  #inOrder(step: () => Promise<void>): void {
    this.#work = this.#work.then(step).catch((error: unknown) => {
      this.#services.publish({ type: 'error', message: `A command's row could not be updated: ${messageOf(error)}` });
    });
  }
}
