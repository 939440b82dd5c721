import { z } from 'zod';
import { MAX_QUERY_LENGTH } from './limits.ts';
import type { Span } from './matching.ts';

const query = z.string().max(MAX_QUERY_LENGTH, `A search can hold ${MAX_QUERY_LENGTH} characters at most`);

/** An occurrence: its event, which of the event's texts holds it, and how many come before it there. */
const place = z.object({ seq: z.int(), part: z.int(), nth: z.int() });
export type Place = z.infer<typeof place>;

const exportFormat = z.enum(['markdown', 'json']);
export type ExportFormat = z.infer<typeof exportFormat>;

export interface Hit {
  chatId: string;
  title: string;
  workspace: string | null;
  /** The chat's last text that fits, and what to find in it. Missing if only the title fits. */
  match?: { place: Place; query: string; snippet: string; marks: Span[]; count: number };
}

export interface Found {
  total: number;
  /** `number` counts from 1. A match in the line of a call has its id. */
  current?: Place & { number: number; callId?: string };
}

export const archiveRequests = {
  'archive.prepare': z.undefined(),
  'archive.search': z.object({ query, limit: z.int().positive() }),
  /** Goes `step` occurrences on from a place, or else to the last one. */
  'archive.find': z.object({ chatId: z.string(), query, from: place.optional(), step: z.int() }),
  'archive.reveal': z.object({ chatId: z.string() }),
  'archive.export': z.object({ chatId: z.string(), format: exportFormat }),
};

export interface ArchiveResponses {
  /** `unfinished` says that older chats have not been read yet, and that asking again goes further. */
  'archive.search': { hits: Hit[]; hasMore: boolean; unfinished?: true };
  'archive.find': Found;
}
