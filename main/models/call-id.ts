import { randomUUID } from 'node:crypto';

/** Unique, and acceptable to every provider. */
export function newCallId(): string {
  return `call_${randomUUID().replaceAll('-', '')}`;
}
