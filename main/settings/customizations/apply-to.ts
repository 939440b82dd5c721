import picomatch from 'picomatch';
import { withinTimeLimit } from '../bounded-regex.ts';
import type { Instructions } from './types.ts';

const matchers = new WeakMap<Instructions, (route: string) => boolean>();

/** As in VS Code, a glob matches at any depth. One that starts with / or ./ is held to the workspace folder. */
function anchored(glob: string): string {
  const route = glob.replace(/\\(?=[\w*])/g, '/').replace(/\/$/, '/**');
  return /^\.?\//.test(route) ? route.replace(/^\.?\//, '') : `**/${route}`;
}

/** Those whose `applyTo` matches a path relative to the workspace. One whose glob takes too long is dropped for good. */
export function applyingTo(route: string, all: readonly Instructions[]): Instructions[] {
  const candidates = all.filter(({ always, applyTo }) => !always && applyTo.length > 0);
  if (candidates.length === 0) return [];
  const matches = (file: Instructions): boolean => {
    let matcher = matchers.get(file);
    if (!matcher) {
      const ignore = file.applyTo.filter((glob) => glob.startsWith('!')).map((glob) => anchored(glob.slice(1)));
      const globs = file.applyTo.filter((glob) => !glob.startsWith('!')).map(anchored);
      matcher = picomatch(globs, { dot: true, nocase: true, ignore });
      matchers.set(file, matcher);
    }
    return matcher(route);
  };
  try {
    return withinTimeLimit(() => candidates.filter(matches));
  } catch {
    return candidates.filter((file) => {
      try {
        return withinTimeLimit(() => matches(file));
      } catch {
        matchers.set(file, () => false);
        return false;
      }
    });
  }
}
