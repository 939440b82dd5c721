import { spawnSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { createScratch } from '../../e2e/support/scratch.ts';

// A limit on file size stands in for a full disk, and Windows has none.
test.skipIf(process.platform === 'win32')('a write that the disk takes only part of leaves the old file', () => {
  const scratch = createScratch();
  onTestFinished(scratch.remove);
  const module = JSON.stringify(new URL('atomic-write.ts', import.meta.url));
  scratch.write({
    'a.txt': 'old',
    '../write.mjs': `(await (await import(${module})).atomicWriter())('a.txt', Buffer.alloc(100_000));`,
  });
  const { stderr } = spawnSync('sh', ['-c', 'ulimit -f 8; exec "$0" ../write.mjs', process.execPath], {
    cwd: scratch.root,
    encoding: 'utf8',
  });
  expect(stderr).toContain('EFBIG');
  expect([readdirSync(scratch.root), scratch.read('a.txt')]).toEqual([['a.txt'], 'old']);
});
