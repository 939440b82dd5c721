import { join } from 'node:path';
import { build } from 'vite';
import config from '../../../electron.vite.config.ts';
import manifest from '../../../package.json' with { type: 'json' };
import { sources } from '../sources.ts';

/** Bundles what every life of the app loads, which from source would take most of a run's time. */
export async function bundleHost() {
  const outDir = join(import.meta.dirname, '../../../node_modules/.cache/belay/faults');
  const input = { host: join(import.meta.dirname, 'host.ts'), undo: sources.undoScript, reaper: sources.reaperScript };
  await build({
    configFile: false,
    logLevel: 'error',
    resolve: config.main?.resolve,
    ssr: { noExternal: true, external: Object.keys({ ...manifest.dependencies, ...manifest.optionalDependencies }) },
    build: {
      ssr: true,
      outDir,
      rolldownOptions: { input, output: { entryFileNames: '[name].mjs', chunkFileNames: '[name]-[hash].mjs' } },
    },
  });
  const scripts = { ...sources, undoScript: join(outDir, 'undo.mjs'), reaperScript: join(outDir, 'reaper.mjs') };
  return { file: join(outDir, 'host.mjs'), scripts };
}
export type Bundle = Awaited<ReturnType<typeof bundleHost>>;
