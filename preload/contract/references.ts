/** Code and addresses, in which a `#` is plain text. An unclosed fence runs to the end. */
const PLAIN =
  /^[ \t]*(`{3,}|~{3,})[^\n`]*$[^]*?(?:^[ \t]*\1[`~]*[ \t\r]*$|$(?![^]))|(?<!`)(`{1,2}|`{3,10})(?!`)[^\n]*?(?<!`)\2(?!`)|\b[a-z]{1,20}:\/\/\S+/;
const REFERENCE =
  /(?<![^\s([{,;"'“‘、，。：（])#(?<kind>tool:|file:)?(?:"(?<quoted>[^"\n]+)"|(?<bare>[\p{L}\p{N}\p{M}_.@/\\*+-]+))/u;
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
  return [...text.matchAll(TOKENS)].flatMap(({ groups = {}, index }) => {
    const kind = groups.kind?.slice(0, -1).toLowerCase() as Reference['kind'];
    // A full stop belongs to the sentence.
    const name = groups.quoted ?? groups.bare?.replace(/(?<!\.)\.+$/, '');
    return name && (kind || !/^\d+$/.test(name)) ? [{ name, kind, index }] : [];
  });
}

/** How to write a reference so that `referencesIn` reads it back. */
export function writeReference(name: string, kind?: Reference['kind']): string {
  const bare = `#${kind ? `${kind}:` : ''}${name}`;
  return referencesIn(bare)[0]?.name === name ? bare : `#${kind ?? 'tool'}:"${name}"`;
}
