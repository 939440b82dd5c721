import { globSync, readFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';

const files = globSync('{main,preload,renderer,scripts}/**/*.test.{ts,mjs}').map((file) => file.replaceAll('\\', '/'));
const mocking = files.filter((file) => readFileSync(file, 'utf8').includes('vi.mock('));

export default defineConfig({
  test: {
    // Loading the backend anew for each file would take longer than most files' tests.
    projects: [
      { extends: true, test: { name: 'shared', include: files, exclude: mocking, isolate: false } },
      { extends: true, test: { name: 'isolated', include: mocking } },
    ],
    restoreMocks: true,
    unstubEnvs: true,
    // Most tests wait for shells and servers, so even two cores have room for more than one at a time.
    maxWorkers: Math.max(3, availableParallelism() - 1),
    testTimeout: 30_000,
    expect: { requireAssertions: true, poll: { timeout: 15_000, interval: 10 } },
  },
});
