import { randomUUID } from 'node:crypto';
import { mkdirSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { ChatDatabase } from '../../main/chat/database.ts';
import { launch } from '../support/launch.ts';
import { everythingOverStdio } from '../support/mcp/servers.ts';
import type { Scratch } from '../support/scratch.ts';
import { expect } from '../support/window.ts';

const replyTo = (turn: number) =>
  `The **cause** is in \`src/cart.ts:${turn}\`:\n\n\`\`\`ts\nconst total = items.reduce(add, ${turn});\n\`\`\`\n\n- One\n- Two\n\n`;

/** Stores a chat for each title, with so many messages and replies. Its last reply ends with "End of TITLE." */
export function storeChats(scratch: Scratch, sizes: Record<string, number>) {
  const database = new ChatDatabase(join(scratch.userData, 'chats.db'));
  database.transaction(() => {
    for (const [title, messages] of Object.entries(sizes)) {
      const id = randomUUID();
      const options = { agent: 'agent', model: '', level: 'ask', tools: null } as const;
      database.save({ ...options, id, workspace: scratch.root, title, updated: Date.now(), state: 'idle' });
      for (let turn = messages / 2; turn > 0; turn--) {
        const text = replyTo(turn) + (turn === 1 ? `End of ${title}.` : '');
        database.append(id, { event: { type: 'message', text: `Why does test ${turn} fail?` } });
        database.append(id, { event: { type: 'reply', model: 'local/scripted', parts: [{ type: 'text', text }] } });
        database.append(id, { event: { type: 'end', reason: 'done' } });
      }
    }
  });
  database.close();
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
