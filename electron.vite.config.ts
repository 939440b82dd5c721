import { resolve } from 'node:path';
import react from '@vitejs/plugin-react';
import { defineConfig, type MainViteConfig, type UserConfig } from 'electron-vite';
import type { Plugin } from 'vite';
import { SCRIPTS } from './main/processes/scripts.ts';

/** One character beyond Latin-1 doubles the memory that a file's text takes. */
const minify = { codegen: { asciiOnly: true } };

export function forNode(input: Record<string, string>, emptyOutDir = true): MainViteConfig {
  return {
    // The builds that Node, and so the unit tests, load. The other ones have no default export.
    resolve: {
      alias: {
        '@xterm/addon-serialize': '@xterm/addon-serialize/lib/addon-serialize.js',
        '@xterm/addon-unicode11': '@xterm/addon-unicode11/lib/addon-unicode11.js',
      },
    },
    build: { minify: true, emptyOutDir, rolldownOptions: { external: ['node-llama-cpp'], input, output: { minify } } },
  };
}

/** V8 then has all of the first file in its code cache. The hint must come before what Vite puts above a banner. */
const compileHint: Plugin = {
  name: 'compile-hint',
  generateBundle: {
    order: 'post',
    handler(_options, bundle) {
      for (const file of Object.values(bundle))
        if (file.type === 'chunk' && file.name === 'first') file.code = `//# allFunctionsCalledOnLoad\n${file.code}`;
    },
  },
};

const app: UserConfig = {
  main: forNode({ index: 'main/index.ts' }),
  preload: {
    // A sandboxed preload script cannot be an ES module.
    build: { rolldownOptions: { input: 'preload/index.ts', output: { format: 'cjs' } } },
  },
  renderer: {
    root: 'renderer',
    plugins: [react(), compileHint],
    worker: { format: 'es' },
    build: {
      minify: true,
      assetsInlineLimit: 0,
      chunkSizeWarningLimit: 1000,
      rolldownOptions: {
        input: resolve('renderer/index.html'),
        // Each file is a round trip to the main process, so all that the first frame needs comes in one.
        output: { minify, codeSplitting: { groups: [{ name: 'first', tags: ['$initial'] }] } },
      },
    },
  },
};

// Built together with the app, the scripts would cut what they share with it into dozens of files, each to be loaded at launch.
export default defineConfig(({ mode }) => (mode === 'scripts' ? { main: forNode(SCRIPTS, false) } : app));
