import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['{main,preload,renderer,scripts}/**/*.test.{ts,mjs}'],
    testTimeout: 30_000,
    expect: { requireAssertions: true, poll: { timeout: 15_000, interval: 10 } },
  },
});
