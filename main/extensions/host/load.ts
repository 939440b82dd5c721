import Module, { createRequire, registerHooks } from 'node:module';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import type * as vscode from 'vscode';
import type { Start } from '../protocol.ts';

const API = 'belay.vscode';

export interface Entry {
  activate?: (context: vscode.ExtensionContext) => unknown;
  deactivate?: () => unknown;
}

/** Makes `api` the module `vscode`, for `require` and for `import`. */
function provide(api: object): void {
  const loader = Module as unknown as { _load: (request: string, ...rest: unknown[]) => unknown };
  const load = loader._load;
  loader._load = (request, ...rest) => (request === 'vscode' ? api : load.call(Module, request, ...rest));

  Reflect.set(globalThis, Symbol.for(API), api);
  const source = `const api = globalThis[Symbol.for('${API}')]; export default api; export const { ${Object.keys(api).join()} } = api;`;
  const url = `data:text/javascript,${encodeURIComponent(source)}`;
  registerHooks({
    resolve: (specifier, context, next) =>
      specifier === 'vscode' ? { url, shortCircuit: true } : next(specifier, context),
  });
}

export async function loadExtension({ folder, main, manifest }: Start, api: object): Promise<Entry> {
  if (!main) return {};
  provide(api);
  const require = createRequire(join(folder, 'package.json'));
  const file = require.resolve(join(folder, main));
  const isModule = file.endsWith('.mjs') || (manifest.type === 'module' && !file.endsWith('.cjs'));
  return (isModule ? await import(/* @vite-ignore */ pathToFileURL(file).href) : require(file)) as Entry;
}
