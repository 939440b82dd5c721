import pLimit from 'p-limit';
import type { importRequests } from '../../../preload/contract/import.ts';
import type { Backend } from '../backend.ts';
import type { HandlersOf } from '../handlers.ts';
import type { Destination } from './plan.ts';
import { type Computer, findSources } from './sources.ts';

type ImportHandlers = HandlersOf<keyof typeof importRequests>;

/** What each request about importing from other apps does. */
export function importHandlers(backend: Destination & Pick<Backend, 'store'>, computer: Computer): ImportHandlers {
  const { store } = backend;
  // One import at a time, or two would both find the same names free.
  const inTurn = pLimit(1);
  return {
    'import.offer': async () => {
      if (store.get('acknowledged').includes('importOffer') || findSources(computer).length === 0) return [];
      await store.set('acknowledged', [...store.get('acknowledged'), 'importOffer']);
      const plans = await (await import('./plan.ts')).planImport(backend, computer);
      return [...new Set(plans.filter(({ items }) => items.length > 0).map(({ app }) => app))];
    },
    'import.preview': async () => {
      const { planImport, previewOf } = await import('./plan.ts');
      return previewOf(await planImport(backend, computer));
    },
    'import.apply': (ids) => inTurn(async () => (await import('./apply.ts')).applyImport(backend, computer, ids)),
  };
}
