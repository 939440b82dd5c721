import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { compileFunction } from 'node:vm';
import type * as TypeScript from 'typescript5';

export const digestOf = (code: Uint8Array): string => `sha256-${createHash('sha256').update(code).digest('base64url')}`;

/** Some versions try to load optional packages, which would come from the project. */
function requireBuiltin(name: string): object {
  const module = process.getBuiltinModule(name);
  if (!module) throw new Error(`Cannot find module '${name}'`);
  return module;
}

/** Runs the bytes that the user allowed, and no others: an edit can reach `node_modules` unasked. */
export function loadCompiler(file: string, digest: string): typeof TypeScript {
  const code = readFileSync(file);
  if (digestOf(code) !== digest) throw new Error(`${file} has changed since it was allowed to run. Call again.`);
  const module = { exports: {} };
  const scope = {
    module,
    exports: module.exports,
    require: requireBuiltin,
    __filename: file,
    __dirname: dirname(file),
  };
  Reflect.apply(
    compileFunction(code.toString(), Object.keys(scope), { filename: file }),
    module.exports,
    Object.values(scope),
  );
  return module.exports as typeof TypeScript;
}
