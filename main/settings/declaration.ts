import type { z } from 'zod';

interface Traits<Value> {
  description: string;
  /** Whether a workspace may set it. A function tells which values widen, and so wait for the user's yes. */
  workspace: boolean | { widens(value: Value, inherited: Value | undefined): boolean };
  /** Its name in the policy file. */
  policy?: string;
  /** It can make Belay ask, so a value that cannot be read turns auto-approval off. */
  restricts?: true;
  /** Why a key of its table can never work. The entry is reported, and still passed on. */
  checkEntry?: (entry: string) => string | undefined;
}

/** `type` describes the whole value, or each entry of a table. Tables merge across layers entry by entry. */
export type Declaration<Value = unknown> = Traits<Value> & { type: z.ZodType<Value> } & (
    | { table: false; default: Value }
    | { table: true; default: Record<string, Value> }
  );

export function single<Value>(
  type: z.ZodType<Value>,
  value: NoInfer<Value>,
  traits: Traits<NoInfer<Value>>,
): Declaration<Value> & { table: false } {
  return { ...traits, type, table: false, default: value };
}

export function table<Value>(
  type: z.ZodType<Value>,
  entries: Record<string, NoInfer<Value>>,
  traits: Traits<NoInfer<Value>>,
): Declaration<Value> & { table: true } {
  return { ...traits, type, table: true, default: entries };
}
