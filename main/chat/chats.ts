import { randomUUID } from 'node:crypto';
import type { ChatOptions, ChatSummary } from '../../preload/contract/chat.ts';
import { revokeChatApprovals } from '../approvals/saved.ts';
import { Chat } from './chat.ts';
import type { ChatServices } from './services.ts';

/** All chats. Any number of them can run at the same time. */
export class Chats {
  readonly #services: ChatServices;
  readonly #open = new Map<string, Chat>();

  constructor(services: ChatServices) {
    this.#services = services;
    // A turn that is stored as running was cut off by the end of the app.
    for (const { id } of services.database.inState('running')) this.get(id).recover();
  }

  list(workspace: string | null): ChatSummary[] {
    return this.#services.database.list(workspace).map((stored) => this.#open.get(stored.id)?.summary ?? stored);
  }

  create(workspace: string | null, options: ChatOptions): Chat {
    const id = randomUUID();
    this.#services.database.save({ ...options, id, workspace, title: '', updated: Date.now(), state: 'idle' });
    return this.get(id);
  }

  get(id: string): Chat {
    const open = this.#open.get(id);
    if (open) return open;
    const stored = this.#services.database.find(id);
    if (!stored) throw new Error('That chat no longer exists.');
    const chat = new Chat(stored, this.#services);
    this.#open.set(id, chat);
    return chat;
  }

  async delete(id: string): Promise<void> {
    await this.get(id).destroy();
    this.#open.delete(id);
    await revokeChatApprovals(this.#services.store, id);
  }

  async stopAll(): Promise<void> {
    await Promise.all([...this.#open.values()].map((chat) => chat.close()));
  }
}
