import type { Access, Argument, Usage, Wrapped } from '../usage.ts';
import { has, notHarmless, pathsOf, words } from './options.ts';
import { combine, lookUp, type Meaning, named, orHere, type Program, type Programs, read } from './program.ts';

interface Primary {
  values: number;
  /** Of its first value. */
  access?: Access;
}

export const PRIMARIES: Record<string, Primary> = {
  ...named(
    `( ) ! , -a -and -o -or -not -true -false -daystart -depth -empty -executable -readable -writable -ls -mount -xdev
     -nogroup -nouser -print -print0 -prune -quit`,
    { values: 0 },
  ),
  ...named(
    `-name -iname -path -ipath -wholename -iwholename -lname -ilname -regex -iregex -regextype -type -xtype -size
     -maxdepth -mindepth -amin -atime -cmin -ctime -mmin -mtime -newermt -newerct -newerat -perm -user -group -uid -gid
     -links -inum -printf`,
    { values: 1 },
  ),
  ...named<Primary>('-newer -anewer -cnewer -samefile', { values: 1, access: 'list' }),
  ...named<Primary>('-fls -fprint -fprint0', { values: 1, access: 'write' }),
  '-fprintf': { values: 2, access: 'write' },
};

const LEADING = new Set(words('-E -H -P -s -x'));
const RUNS = /^-(exec|ok)(dir)?$/;

/** The files that were found take the place of each placeholder. */
function running(command: Argument[], placeholder: RegExp): Wrapped {
  return { words: command.map((word) => (placeholder.test(word ?? '') ? undefined : word)) };
}

function indexFrom(args: Argument[], start: number, matches: (arg: string, at: number) => boolean): number {
  let at = start;
  while (at < args.length && !matches(args[at] ?? '', at)) at++;
  return at;
}

function find(args: Argument[]): Usage {
  const first = indexFrom(args, 0, (arg) => !LEADING.has(arg));
  let at = indexFrom(args, first, (arg) => /^(-.|[(!]$)/s.test(arg));
  const found: Usage[] = [{ paths: pathsOf('list', orHere(args.slice(first, at))) }];
  if (args.includes(undefined)) found.push({ paths: pathsOf('write', [undefined]) });

  while (at < args.length) {
    const word = args[at++] ?? '';
    const primary = lookUp(PRIMARIES, word);
    if (primary) {
      if (primary.access) found.push({ paths: pathsOf(primary.access, args.slice(at, at + 1)) });
      at += primary.values;
    } else if (RUNS.test(word)) {
      const end = indexFrom(args, at, (arg, place) => arg === ';' || (arg === '+' && args[place - 1] === '{}'));
      found.push({ doubt: `${word} runs another program`, wrapped: [running(args.slice(at, end), /\{\}/)] });
      if (word.endsWith('dir')) found.push({ folder: { path: undefined } });
      at = end + 1;
    } else found.push({ doubt: notHarmless(`The argument ${word}`) });
  }
  return combine(...found);
}

const FD = `-01aFgHiIpqsu -cdeEjSt= --absolute-path --case-sensitive --changed-before= --changed-within= --color=
  --exact-depth= --exclude= --extension= --fixed-strings --full-path --glob --hidden --ignore-case --max-depth=
  --max-results= --min-depth= --no-ignore --no-ignore-vcs --print0 --prune --quiet --regex --search-path=list --size=
  --type= --unrestricted`;
const FD_RUNS = /^(?:-[01aFgHiIpqsu]*[xX]=?|--exec(?:-batch)?(?:=|$))(.*)$/s;
const FD_PLACEHOLDER = /\{(|\/|\/\/|\.|\/\.)\}/;

const fdLists: Meaning = (parsed) => {
  const folders = parsed.operands.slice(parsed.operands[0] === undefined ? 0 : 1);
  return { paths: pathsOf('list', has(parsed, '--search-path') ? folders : orHere(folders)) };
};

function fd(args: Argument[]): Usage {
  const own: Argument[] = [];
  const wrapped: Wrapped[] = [];
  for (let at = 0; at < args.length; at++) {
    const attached = FD_RUNS.exec(args[at] ?? '')?.[1];
    if (attached === undefined) own.push(args[at]);
    else {
      const end = indexFrom(args, at, (arg) => arg === ';');
      wrapped.push(running([...(attached ? [attached] : []), ...args.slice(at + 1, end), '{}'], FD_PLACEHOLDER));
      at = end;
    }
  }
  const runs = wrapped.length > 0 ? { doubt: 'It runs another program', wrapped } : {};
  return combine(runs, read(own, FD, 'anywhere', fdLists));
}

/** Programs that find files by name. */
export const finders: Programs = {
  find: { usage: find },
  ...named<Program>('fd fdfind', { options: FD, usage: fd }),
};
