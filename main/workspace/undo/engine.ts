import type { Changes, FileDiff, UndoAnswer, UndoOutcome, UndoTarget } from '../../../preload/contract/changes.ts';
import { changesHeard } from '../folder-watch.ts';
import type { Reach } from './attribution.ts';
import { collectGarbage, isOverfull } from './garbage.ts';
import { LIMITS, type Limits } from './limits.ts';
import { Recorder, type Turn } from './recorder.ts';
import { diffOf, listChanges } from './review.ts';
import { UndoStore } from './store.ts';
import { undo } from './undo.ts';

export interface Location {
  userData: string;
  file: string;
}

const COLLECT_EVERY_MS = 3_600_000;

/** All of undo. It blocks, so it runs in a worker, one request at a time. */
export class Engine {
  readonly #store: UndoStore;
  readonly #recorder: Recorder;
  #collected = 0;

  constructor({ userData, file }: Location, limits: Limits = LIMITS) {
    this.#store = new UndoStore(file, limits);
    this.#recorder = new Recorder(this.#store, userData);
    this.#record((recorder) => recorder.recover());
  }

  checkpoint(turn: Pick<Turn, 'chat' | 'root'>): void {
    if (isOverfull(this.#store) || Date.now() > this.#collected + COLLECT_EVERY_MS) this.#collect();
    this.#record((recorder) => recorder.checkpoint(turn));
  }

  async before(turn: Turn, callId: string, reach: Reach): Promise<void> {
    await changesHeard();
    this.#record((recorder) => recorder.before(turn, callId, reach));
  }

  async after(chat: string, callId: string, end: { ended: number; lingers: boolean }): Promise<void> {
    await changesHeard();
    this.#record((recorder) => recorder.after(chat, callId, end));
  }

  /** For when the model thinks. */
  async audit(chat: string): Promise<void> {
    await changesHeard();
    this.#record((recorder) => recorder.audit(chat));
  }

  async finish(chat: string, keepOpen = false): Promise<void> {
    await changesHeard();
    this.#record((recorder) => recorder.finish(chat, keepOpen));
    if (isOverfull(this.#store)) this.#collect();
  }

  list(chat: string): Promise<Changes> {
    return listChanges(this.#store, chat);
  }

  diff(chat: string, file: number): Promise<FileDiff> {
    return diffOf(this.#store, this.#store.change(chat, file));
  }

  async undo(chat: string, target: UndoTarget, answer?: UndoAnswer): Promise<UndoOutcome> {
    const lingering = this.#recorder.lingering(chat);
    await this.finish(chat);
    try {
      return undo(this.#store, this.#recorder, chat, target, answer);
    } finally {
      if (lingering) this.#record((recorder) => recorder.resume(lingering));
    }
  }

  forget(chat: string): void {
    this.#record((recorder) => recorder.forget(chat));
    this.#collect();
  }

  close(): void {
    this.#recorder.unload();
    this.#store.close();
  }

  #record(work: (recorder: Recorder) => void): void {
    try {
      this.#store.transaction(() => work(this.#recorder));
    } catch (error) {
      this.#recorder.reload();
      throw error;
    }
  }

  #collect(): void {
    this.#collected = Date.now();
    this.#recorder.unload();
    collectGarbage(this.#store);
  }
}
