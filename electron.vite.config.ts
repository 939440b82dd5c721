import { resolve } from 'node:path';
import react from '@vitejs/plugin-react';
import { defineConfig } from 'electron-vite';

export default defineConfig({
  main: {
    // The build that Node, and so the unit tests, load. The other one has no default export.
    resolve: { alias: { '@xterm/addon-serialize': '@xterm/addon-serialize/lib/addon-serialize.js' } },
    build: {
      minify: true,
      rolldownOptions: { input: { index: 'main/index.ts', reaper: 'main/processes/reaper-main.ts' } },
    },
  },
  preload: {
    // A sandboxed preload script cannot be an ES module.
    build: { rolldownOptions: { input: 'preload/index.ts', output: { format: 'cjs' } } },
  },
  renderer: {
    root: 'renderer',
    plugins: [react()],
    worker: { format: 'es' },
    build: {
      minify: true,
      assetsInlineLimit: 0,
      chunkSizeWarningLimit: 1000,
      rolldownOptions: { input: resolve('renderer/index.html') },
    },
  },
});
