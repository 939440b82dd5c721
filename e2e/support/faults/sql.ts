import { execFileSync } from 'node:child_process';
import { createRequire } from 'node:module';

const electron = createRequire(import.meta.url)('electron') as string;

/** Runs a statement on Electron's Node, since the one that runs Playwright may have no SQLite. */
export function sql<Row>(file: string, statement: string, { readOnly = true } = {}): Row[] {
  const script = `const database = new (require('node:sqlite').DatabaseSync)(process.argv[1], { readOnly: ${readOnly} });
    process.stdout.write(JSON.stringify(database.prepare(process.argv[2]).all()));
    database.close();`;
  const env = { ELECTRON_RUN_AS_NODE: '1', NODE_NO_WARNINGS: '1' };
  return JSON.parse(
    execFileSync(electron, ['-e', script, file, statement], { env, encoding: 'utf8', maxBuffer: Infinity }),
  ) as Row[];
}
