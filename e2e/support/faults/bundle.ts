import { join } from 'node:path';
import { build } from 'vite';
import { forNode } from '../../../electron.vite.config.ts';
import { SCRIPTS } from '../../../main/processes/scripts.ts';
import manifest from '../../../package.json' with { type: 'json' };

const project = join(import.meta.dirname, '../../..');

/** Bundles what every life of the app loads, which from source would take most of a run's time. */
export async function bundleHost() {
  const outDir = join(project, 'node_modules/.cache/belay/faults');
  const sources = Object.fromEntries(Object.entries(SCRIPTS).map(([name, file]) => [name, join(project, file)]));
  const input = { host: join(import.meta.dirname, 'host.ts'), undo: sources.undo, reaper: sources.reaper };
  await build({
    configFile: false,
    logLevel: 'error',
    resolve: forNode(input).resolve,
    ssr: { noExternal: true, external: Object.keys({ ...manifest.dependencies, ...manifest.optionalDependencies }) },
    build: {
      ssr: true,
      outDir,
      rolldownOptions: { input, output: { entryFileNames: '[name].mjs', chunkFileNames: '[name]-[hash].mjs' } },
    },
  });
  const scripts = {
    ...sources,
    undo: join(outDir, 'undo.mjs'),
    reaper: join(outDir, 'reaper.mjs'),
    resources: join(project, 'resources'),
  };
  return { file: join(outDir, 'host.mjs'), scripts };
}
export type Bundle = Awaited<ReturnType<typeof bundleHost>>;
