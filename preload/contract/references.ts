/** Code and addresses, in which a `#` is plain text. An unclosed fence runs to the end. */
const PLAIN =
  /^[ \t]*(`{3,}|~{3,})[^\n`]*$[^]*?(?:^[ \t]*\1[`~]*[ \t\r]*$|$(?![^]))|(?<!`)(`{1,2}|`{3,10})(?!`)[^\n]*?(?<!`)\2(?!`)|\b[a-z]{1,20}:\/\/\S+/;
const REFERENCE =
  /(?<![^\s([{,;"'“‘、，。：（])#(?<kind>tool:|file:)?(?:"(?<quoted>[^"\n]+)"|(?<bare>[\p{L}\p{N}\p{M}_.@/\\*+-]+))/u;
/** Pasted code has no fence. These stand around the `#` of a link, selector, string, field or comment in it. */
const CODE_BEFORE = /(?:[\w$\]]\(["']?|[=:] ?["']|[(,[] ?["']|(?:^|\n)(?: {4}|\t)[ \t]*)$/;
const CODE_AFTER =
  /^(?:[([]|;[ \t\r]*(?:\n|$)|:{1,2}[a-z-]{1,30}(?:\(| ?\{)| ?[={]| [>+~] [^\n]*\{|(?:,? [#.][\w-]{1,40}){1,4} ?\{)/;
const AROUND = 100;
const TOKENS = new RegExp(`${PLAIN.source}|${REFERENCE.source}`, 'gimu');

export interface Reference {
  name: string;
  /** Set by `#tool:name` and `#file:name`. */
  kind?: 'tool' | 'file';
  /** Where its `#` stands. */
  index: number;
}

/** What a text may refer to with `#`. Whether a name means anything is for the caller to find out. */
export function referencesIn(text: string): Reference[] {
  if (!text.includes('#')) return [];
  return [...text.matchAll(TOKENS)].flatMap(({ 0: written, groups = {}, index }) => {
    const kind = groups.kind?.slice(0, -1).toLowerCase() as Reference['kind'];
    // A full stop belongs to the sentence.
    const name = groups.quoted ?? groups.bare?.replace(/(?<!\.)\.+$/, '');
    if (!name) return [];
    const end = index + written.length;
    const isPlain =
      /^\d+$/.test(name) ||
      CODE_BEFORE.test(text.slice(Math.max(0, index - AROUND), index)) ||
      CODE_AFTER.test(text.slice(end, end + AROUND));
    return kind || !isPlain ? [{ name, kind, index }] : [];
  });
}

/** How to write a reference so that `referencesIn` reads it back. */
export function writeReference(name: string, kind?: Reference['kind']): string {
  const bare = `#${kind ? `${kind}:` : ''}${name}`;
  return referencesIn(bare)[0]?.name === name ? bare : `#${kind ?? 'tool'}:"${name}"`;
}
