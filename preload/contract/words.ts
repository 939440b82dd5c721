// Apart from the schemas, since every chat's rows use these and would load zod with them.
import type { Todo } from './todos.ts';

/** The word for where a tool comes from. */
export const kindOfOrigin = ({ id }: { id: string }): string => (id.startsWith('extension:') ? 'extension' : 'server');

export function describeProgress(todos: readonly Todo[]): string {
  if (todos.length === 0) return 'empty';
  return `${todos.filter(({ status }) => status === 'completed').length} of ${todos.length} done`;
}
