import type { Argument, Usage } from '../usage.ts';

/** What a program would do. `name` is its base name in lower case, without `.exe`. An unknown one gives `{}`. */
export function usageOf(_name: string, _args: readonly Argument[]): Usage {
  return {};
}
