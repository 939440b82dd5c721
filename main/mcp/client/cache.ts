import { readFileSync } from 'node:fs';
import { z } from 'zod';
import { atomicWriter } from '../../settings/atomic-write.ts';

const VERSION = 1;

const definition = z.object({
  name: z.string(),
  title: z.string().optional(),
  description: z.string(),
  inputSchema: z.record(z.string(), z.unknown()),
  claimsReadOnly: z.boolean(),
  openWorld: z.boolean(),
  /** The server runs it only as a task, whose result is fetched by a second request. */
  isTask: z.boolean(),
});
export type Definition = z.infer<typeof definition>;

const named = { name: z.string(), description: z.string() };
const listing = z.object({
  tools: z.array(definition),
  prompts: z.array(z.object({ ...named, arguments: z.array(z.object({ ...named, required: z.boolean() })) })),
  hasResources: z.boolean(),
  /** What was left out of the lists, and why. */
  notices: z.array(z.string()),
});
export type Listing = z.infer<typeof listing>;

const cache = z.object({ version: z.literal(VERSION), listing: listing.optional(), signedIn: z.boolean() });
/** What is known of a server without starting it. */
export type Known = Omit<z.infer<typeof cache>, 'version'>;

export function readCache(file: string): Known {
  try {
    const { version: _, ...known } = cache.parse(JSON.parse(readFileSync(file, 'utf8')));
    return known;
  } catch {
    return { signedIn: false };
  }
}

export async function writeCache(file: string, known: Known): Promise<void> {
  (await atomicWriter())(file, JSON.stringify({ version: VERSION, ...known }));
}
