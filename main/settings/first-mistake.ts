import type { z } from 'zod';

/** The first thing that a schema objects to, after the path to it. */
export function firstMistake({ issues: [issue] }: z.ZodError): string {
  return [issue?.path.join('.'), issue?.message.replace(/^Invalid input: /, '')].filter(Boolean).join(': ');
}
