import { randomBytes } from 'node:crypto';
import { createWriteStream } from 'node:fs';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { Library } from '../../main/models/built-in/library.ts';
import { startHub } from '../support/providers/hub.ts';
import { createScratch } from '../support/scratch.ts';
import { print } from './measure.ts';

async function timed(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** A model's download with its checksum, against saving the same response unchecked. */
export async function models(): Promise<void> {
  for (const megabytes of [50, 500]) {
    const hub = await startHub({ 'm.gguf': randomBytes(megabytes * 1e6) });
    const scratch = createScratch();
    try {
      const floor = await timed(async () => {
        const { body } = await fetch(`${hub.url}/a/b/resolve/main/m.gguf`);
        await pipeline(body ?? [], createWriteStream(join(scratch.root, 'plain'), { highWaterMark: 1 << 22 }));
      });
      const library = new Library({ folder: scratch.userData, fetch, variable: async () => hub.url });
      print(
        `Download and check ${megabytes} MB over loopback`,
        await timed(() => library.fetch('hf:a/b')),
        'ms',
        floor,
      );
    } finally {
      hub.close();
      scratch.remove();
    }
  }
}
