import { join } from 'node:path';
import { Children } from '../../main/processes/children.ts';
import { Repositories, REPOSITORY_LIMITS } from '../../main/web/repositories.ts';
import { startGitServer } from '../support/git-server.ts';
import { nodeNetwork } from '../support/network.ts';
import { createScratch } from '../support/scratch.ts';
import { print } from './measure.ts';

/** The server runs on the same cores, so a first clone includes its time to pack. */
export async function repositories() {
  const [server, scratch] = [await startGitServer(), createScratch()];
  const children = new Children(join(import.meta.dirname, '../../main/processes/reaper-main.ts'));
  const processes = { children, environment: { login: async () => scratch.variables } };
  const { freshMs: usual } = REPOSITORY_LIMITS;
  for (const count of [1000, 10_000]) {
    const file = (index: number) => [`src/${index % 100}/${index}.ts`, `export const value = ${index};\n`.repeat(80)];
    server.commit(`r${count}`, Object.fromEntries(Array.from({ length: count }, (_, index) => file(index))));
    for (const [label, freshMs] of Object.entries({ clone: usual, cached: usual, 'refresh, unchanged': 0 })) {
      const cache = new Repositories(scratch.userData, processes, nodeNetwork(), { ...REPOSITORY_LIMITS, freshMs });
      const start = performance.now();
      await cache.open(`${server.origin}/r${count}`, { signal: new AbortController().signal, onProgress: () => {} });
      print(`${count.toLocaleString('en')} files: ${label}`, performance.now() - start, 'ms');
    }
  }
  await children.release();
  await server.close();
  scratch.remove();
}
