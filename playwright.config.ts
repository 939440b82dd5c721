import { defineConfig } from '@playwright/test';

export default defineConfig({
  testDir: 'e2e',
  forbidOnly: true,
  fullyParallel: true,
  workers: 2,
  reporter: 'list',
  timeout: 60_000,
  expect: { timeout: 15_000 },
  projects: [
    { name: 'window', testMatch: '*.spec.ts', testIgnore: ['real-model.spec.ts', 'install/**'] },
    { name: 'install', testMatch: 'install/*.spec.ts', timeout: 1_200_000, expect: { timeout: 60_000 } },
    { name: 'real-model', testMatch: 'real-model.spec.ts' },
  ],
});
