import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['{main,preload,renderer,scripts}/**/*.test.{ts,mjs}'],
    // Most tests wait for shells and servers, so even two cores have room for more than one at a time.
    maxWorkers: Math.max(3, availableParallelism() - 1),
    testTimeout: 30_000,
    expect: { requireAssertions: true, poll: { timeout: 15_000, interval: 10 } },
  },
});
