import { z } from 'zod';

export const todo = z.object({
  id: z.number(),
  title: z.string().min(1).max(500),
  status: z.enum(['not-started', 'in-progress', 'completed']),
});
export type Todo = z.infer<typeof todo>;

export function describeProgress(todos: readonly Todo[]): string {
  if (todos.length === 0) return 'empty';
  return `${todos.filter(({ status }) => status === 'completed').length} of ${todos.length} done`;
}
