import { z } from 'zod';

export const todo = z.object({
  id: z.number(),
  title: z.string().min(1).max(500),
  status: z.enum(['not-started', 'in-progress', 'completed']),
});
export type Todo = z.infer<typeof todo>;
