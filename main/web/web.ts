import type { UrlEffect } from '../../preload/contract/permissions.ts';
import type { Network } from './network.ts';
import type { CutPage } from './reading/page.ts';
import type { PageReader } from './reading/reader.ts';
import type { Opened, Repositories } from './repositories.ts';

/** In characters, for all chats together. */
const MAX_KEPT = 30_000_000;

/** The address that answered, after redirects. */
export type Source = Pick<UrlEffect, 'subject' | 'resolvesTo'>;

export interface KeptPage extends CutPage {
  source: Source;
}

const sizeOf = ({ parts }: KeptPage): number => parts.reduce((sum, { length }) => sum + length, 0);

export interface KeptClone {
  source: Source;
  clone: Extract<Opened, { type: 'clone' }>;
}

interface Parts {
  network: Network;
  reader: PageReader;
  repositories: Repositories;
}

/** The web as one chat's tools see it, with what the chat has fetched, by the address that it asked for. */
export interface ChatWeb extends Parts {
  keptPage: (url: string) => KeptPage | undefined;
  keepPage: (url: string, kept: KeptPage) => void;
  clones: Map<string, KeptClone>;
}

/** Pages are kept in memory only, where no other tool can reach them before they are reviewed. */
export class Web {
  readonly #parts: Parts;
  /** The oldest first. */
  readonly #pages = new Map<string, KeptPage>();

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  of(chatId: string): ChatWeb {
    return {
      ...this.#parts,
      keptPage: (url) => this.#pages.get(`${chatId} ${url}`),
      keepPage: (url, kept) => this.#keep(`${chatId} ${url}`, kept),
      clones: new Map(),
    };
  }

  async close(): Promise<void> {
    await this.#parts.reader.close();
  }

  #keep(key: string, kept: KeptPage): void {
    this.#pages.delete(key);
    let size = sizeOf(kept);
    for (const [old, page] of [...this.#pages].toReversed())
      if ((size += sizeOf(page)) > MAX_KEPT) this.#pages.delete(old);
    this.#pages.set(key, kept);
  }
}
