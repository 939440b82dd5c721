import { homedir } from 'node:os';
import { basename } from 'node:path';
import { withTilde } from '../../../preload/contract/text.ts';
import { displayPath } from '../../workspace/paths.ts';

const EXAMINED = 20_000;
const MAX_QUOTE = 160;

const REFUSED_READ = /permission denied|EACCES|no such file|ENOENT|cannot (open|access|find)|unsupported file type/i;

/** The system's words for what the sandbox refuses. The first that fits a line counts. */
const SIGNS: [RegExp, string][] = [
  [/read-only file system|EROFS/i, 'a write outside the workspace, or to a protected file'],
  [/device or resource busy|EBUSY/i, 'replacing or removing a protected file, or a folder that holds one'],
  [
    /(listen|connect) EPERM|(socket|unix|\.sock\b).*not permitted|not permitted.*(socket|unix)/i,
    'a Unix socket, of which it allows none',
  ],
  [
    /network is unreachable|ENETUNREACH|EAI_AGAIN|could not resolve host|temporary failure in name resolution/i,
    'a direct connection: only programs that follow HTTP_PROXY can ask for a host',
  ],
  [
    /connection refused|ECONNREFUSED|(could ?n.t|failed to) connect to/i,
    'a connection, if the server runs outside: only servers that were started in the sandbox can be reached',
  ],
];

/** What a command's output shows that the sandbox has refused. The system keeps no record of that. */
export function explainBlocks(output: string, hidden: readonly string[], root: string): string[] {
  const lines = output.slice(-EXAMINED).split('\n');
  const found = new Map<string, string>();
  for (const line of lines.map((each) => each.slice(0, 1000))) {
    const sign = SIGNS.find(([pattern]) => pattern.test(line))?.[1];
    if (sign && !found.has(sign)) found.set(sign, `${sign} (${line.trim().slice(0, MAX_QUOTE).toWellFormed()})`);
    if (sign || !REFUSED_READ.test(line)) continue;
    const words = line.split(/[\s'"`‘’:,()]+/);
    const isNamed = (path: string): boolean =>
      words.some(
        (word) =>
          word === path ||
          word.startsWith(`${path}/`) ||
          (/denied|EACCES|unsupported/i.test(line) && basename(word) === basename(path)),
      );
    const path = hidden.find(isNamed);
    if (path) found.set(path, `access to ${withTilde(displayPath(path, root), homedir())}, which may hold secrets`);
  }
  return [...found.values()].slice(0, SIGNS.length);
}
