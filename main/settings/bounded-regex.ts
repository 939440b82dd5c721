import { createContext, Script } from 'node:vm';

const LIMIT_MS = 100;

let runner: { context: { job?: () => unknown }; script: Script } | undefined;

/** Runs code that tries patterns from a user or a model, and throws if they backtrack for too long. */
export function withinTimeLimit<Value>(job: () => Value): Value {
  runner ??= { context: createContext({}), script: new Script('job()') };
  const results: Value[] = [];
  runner.context.job = () => results.push(job());
  runner.script.runInContext(runner.context, { timeout: LIMIT_MS });
  return results[0] as Value;
}

export function matchWithin(pattern: RegExp, text: string): boolean {
  try {
    return withinTimeLimit(() => pattern.test(text));
  } catch {
    throw new Error(`The pattern ${pattern} takes too long to match. Use a simpler one.`);
  }
}
