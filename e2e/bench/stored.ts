import { mkdirSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { launch } from '../support/launch.ts';
import { everythingOverStdio } from '../support/mcp/servers.ts';
import type { Scratch } from '../support/scratch.ts';
import { storeChats } from '../support/stored-chats.ts';
import { expect } from '../support/window.ts';

const replyTo = (turn: number) =>
  `The **cause** is in \`src/cart.ts:${turn}\`:\n\n\`\`\`ts\nconst total = items.reduce(add, ${turn});\n\`\`\`\n\n- One\n- Two\n\n`;

/** Stores a chat for each title, with so many messages and replies. Its last reply ends with "End of TITLE." */
export function storeSized(scratch: Scratch, sizes: Record<string, number>) {
  const textsOf = (title: string, messages: number) =>
    Array.from({ length: messages }, (_, n) =>
      n % 2 ? replyTo(n) + (n === messages - 1 ? `End of ${title}.` : '') : `Why does test ${n} fail?`,
    );
  storeChats(
    scratch,
    Object.entries(sizes).map(([title, messages]) => [title, textsOf(title, messages)]),
  );
}

export function configureServers(scratch: Scratch, count: number) {
  const servers = Object.fromEntries(Array.from({ length: count }, (_, index) => [`s${index}`, everythingOverStdio()]));
  scratch.write({ [join(scratch.userData, 'mcp.json')]: JSON.stringify({ servers }) });
}

/** A first launch lists the servers, so that later ones find their lists cached. */
export async function cacheServers(scratch: Scratch, count: number) {
  const cache = join(scratch.userData, 'mcp-cache');
  mkdirSync(cache);
  const app = await launch(scratch);
  await expect
    .poll(() => readdirSync(cache).filter((name) => name.endsWith('.json')), { timeout: 120_000 })
    .toHaveLength(count);
  await app.close();
}
