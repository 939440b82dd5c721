export interface Place {
  path: string;
  line?: number;
}

const LINE = /(?::|#L)([1-9]\d{0,8})(?:[:C]\d+)?(?:[-–]L?\d+)?$/;
const WITHOUT_EXTENSION =
  /^((Make|GNUmake|Docker|Container|Jenkins|Gem|Rake|Proc|Vagrant|[Jj]ust|Caddy|Pod|Brew)file|makefile|README|LICENSE|CODEOWNERS|BUILD|\.[a-z][\w-]+)$/;
const SOURCE_EXTENSION =
  /\.([cm]?[jt]sx?|py|rb|rs|go|java|kt|swift|scala|[ch](pp)?|cc|cs|php|lua|dart|exs?|zig|sh|ps1|sql|html?|s?css|vue|svelte|jsonc?|ya?ml|toml|xml|ini|md|txt)$/i;

/** Splits `path:12`, `path:12:3`, `path:12-20` or `path#L12`. */
export function placeOf(text: string): Place {
  const found = LINE.exec(text);
  return found ? { path: text.slice(0, found.index), line: Number(found[1]) } : { path: text };
}

/** The place that a piece of code names, if it reads as a file and a line and not as a host and a port. */
export function placeInCode(text: string): Place | undefined {
  if (text.length >= 500) return undefined;
  const place = placeOf(text);
  const isFile =
    WITHOUT_EXTENSION.test(place.path) ||
    /^(?:[a-z]:)?[^\s:]*[^\s:/\\]\.[a-z]\w*$|^[^\s:]+\/[^\s:]+$/i.test(place.path);
  const isHost = /^[\w.-]+\.(com|net|org|io|dev|local|internal)$/i.test(place.path);
  return place.line && isFile && !isHost ? place : undefined;
}

/** Prose has `and/or:2` and `db.prod:5432` too, so there a place needs a name that only a file would have. */
function placeInProse(word: string): Place | undefined {
  const place = placeInCode(word);
  const name = place?.path.split(/[\\/]/).at(-1) ?? '';
  const isClear =
    WITHOUT_EXTENSION.test(name) || SOURCE_EXTENSION.test(name) || (name !== place?.path && /\.[a-z]/i.test(name));
  return isClear ? place : undefined;
}

/** Cuts prose into the places that it names and the text between them. */
export function splitPlaces(prose: string): { text: string; place?: Place }[] {
  const pieces: { text: string; place?: Place }[] = [];
  let end = 0;
  for (const { 0: found, index } of prose.matchAll(/[^\s()<>"'“”‘’,;—]+/g)) {
    const word = found.replace(/[.:!?]{1,3}$/, '');
    const place = /\d$/.test(word) && placeInProse(word);
    if (!place) continue;
    pieces.push({ text: prose.slice(end, index) }, { text: word, place });
    end = index + word.length;
  }
  return [...pieces, { text: prose.slice(end) }];
}
