import type * as Yaml from 'yaml';
import { MAX_FRONT_MATTER, MAX_NESTING } from './limits.ts';
import type { Named } from './types.ts';

/** People put a comment above the dashes, or leave the dashes out. */
const OPENING =
  /^\s*(?:<!--[^>]{0,1000}-->\s*){0,5}(?:(---+[ \t]*\n)|(?=(?:name|description|tools|disallowedTools|mode|agent|model|applyTo):))/;
const CLOSING = /^(?:---+|\.\.\.)[ \t]*$/m;
/** Front matter that lacks a line of dashes ends at the other one, or at an empty line that no key follows. */
const UNCLOSED = /^---+[ \t]*$|(?=\n[ \t]*\n(?![\w-]{1,40}:|\s))/m;
const KEY = /^(["']?)([A-Za-z][\w-]*)\1[ \t]*:/;
const LIKE_TOOLS = /(?:^|[{,])[^\S\n]{0,80}["']?tools["']?[^\S\n]{0,80}[:=：[]/im;
/** Models often save these files inside the fence in which they showed them. */
const FENCE = /^\s*(`{3,})(?:prompt|chatagent|chatmode|instructions|skill)[ \t]*(?=\n)/;

type Report = (line: number, message: string) => void;

interface Entry {
  key: string;
  line: number;
  /** All that follows the colon, up to the next key. */
  source: string;
}

const newlines = (text: string): number => text.split('\n').length - 1;

/** Splits at commas, but not those in `{a,b}` or `Bash(a, b)`. */
function splitList(text: string): string[] {
  const parts = [''];
  let depth = 0;
  for (const character of text) {
    if ('{(['.includes(character)) depth++;
    else if ('})]'.includes(character)) depth = Math.max(0, depth - 1);
    if (character === ',' && depth === 0) parts.push('');
    else parts[parts.length - 1] += character;
  }
  return parts.map((part) => part.trim().replace(/^(["'])(.*)\1$/, '$2')).filter(Boolean);
}

/** The library builds a document by recursion, and running out of stack in it can end the process. */
function nestsDeeply({ Lexer, Parser }: typeof Yaml, source: string): boolean {
  const parser = new Parser();
  for (const lexeme of new Lexer().lex(source)) {
    Array.from(parser.next(lexeme));
    if (parser.stack.length > MAX_NESTING) return true;
  }
  return false;
}

function entriesOf(header: string, firstLine: number): Entry[] {
  const lines = header.split('\n').map((line) => line.replace(/^[\t\u00A0 ]+/, (space) => ' '.repeat(space.length)));
  const indent = lines.find((line) => KEY.test(line.trimStart()))?.search(/\S/) ?? 0;
  let entry: Entry = { key: '', line: firstLine - 1, source: '' };
  const entries = [entry];
  for (const [index, line] of lines.entries()) {
    const [written, , key] = (line.search(/\S/) <= indent && KEY.exec(line.trimStart())) || [];
    if (!written || !key) entry.source += `\n${line}`;
    else {
      entry = { key: key.toLowerCase(), line: firstLine + index, source: line.trimStart().slice(written.length) };
      entries.push(entry);
    }
  }
  return entries;
}

/**
 * The keys above a Markdown file. Real ones are often not valid YAML, so each value is parsed alone, and one that is
 * meant as text and does not parse as text is taken as it is written.
 */
export class FrontMatter {
  readonly #entries: Entry[];
  readonly #yaml: typeof Yaml | undefined;
  readonly #report: Report;

  constructor(entries: Entry[], yaml: typeof Yaml | undefined, report: Report) {
    this.#entries = entries;
    this.#yaml = yaml;
    this.#report = report;
  }

  text(key: string): string {
    const entry = this.#find(key);
    return entry ? this.#textOf(entry) : '';
  }

  flag(key: string): boolean | undefined {
    const entry = this.#find(key);
    if (!entry) return undefined;
    const value = this.#textOf(entry);
    if (/^(true|yes|on)$/i.test(value)) return true;
    if (/^(false|no|off)$/i.test(value)) return false;
    this.#report(entry.line, `${key} must be true or false`);
    return undefined;
  }

  /** A list, or text with commas. Items may be globs without quotes, which YAML would take for aliases. */
  list(key: string): string[] {
    const entry = this.#find(key);
    if (!entry) return [];
    const items = this.#items(entry)?.flatMap(({ name }) => splitList(name));
    if (items) return items;
    const written = entry.source.trim().replace(/^\[(.*)\]$/s, '$1');
    return written.split('\n').flatMap((line) => splitList(line.trim().replace(/^- |(?:^| )#.*/g, '')));
  }

  /** Undefined only if the file says nothing of tools. */
  tools(): Named[] | undefined {
    const none = (line: number, mistake: string): Named[] => {
      this.#report(line, `${mistake}. No tools are enabled until it is mended`);
      return [];
    };
    const [entry, second] = this.#entries.filter(({ key }) => key === 'tools');
    if (second) return none(second.line, 'tools is set twice');
    if (entry) return this.#items(entry) ?? none(entry.line, "tools must be a list of names, like ['search', 'edit']");
    for (const other of this.#entries) {
      const at = other.source.search(LIKE_TOOLS);
      // Servers have lists of their own, and text may speak of tools.
      if (at < 0 || (other.key && this.#holdsOwn(other, at))) continue;
      return none(other.line + newlines(other.source.slice(0, at)), 'Write "tools:" at the start of its own line');
    }
    return undefined;
  }

  /** Claude's `disallowedTools`. Where it is unclear, more is taken away and not less. */
  disallowedTools(): Named[] | undefined {
    const entries = this.#entries.filter(({ key }) => /^disallowed[-_]?tools$/.test(key));
    if (entries.length === 0) return undefined;
    return entries.flatMap((entry) => {
      const items = entry.source.trim() ? this.#items(entry) : [];
      if (items) return items.flatMap((item) => this.#wholeTools(item));
      this.#report(entry.line, 'disallowedTools must be a list of names. No tools are enabled until it is mended');
      return { name: '*', line: entry.line };
    });
  }

  #wholeTools({ name: written, line }: Named): Named[] {
    const bare = written.replace(/\([^()]*\)?/g, ' ').trim();
    if (written.includes('(')) this.#report(line, `${written} takes away all of ${bare}, and not only that use of it`);
    return bare.split(/\s+/).map((name) => ({ name, line }));
  }

  #holdsOwn(entry: Entry, at: number): boolean {
    if (!entry.source.slice(0, at).includes('\n')) return true;
    const node = this.#parse(entry);
    if (this.#yaml?.isScalar(node)) return node.type !== 'PLAIN';
    return node !== undefined && /^[ \t]*(?:#.*)?\n|^\s*[{[]/.test(entry.source);
  }

  #find(key: string): Entry | undefined {
    return this.#entries.findLast((entry) => entry.key === key);
  }

  #parse({ source }: Entry): Yaml.ParsedNode | undefined {
    if (!this.#yaml || nestsDeeply(this.#yaml, source)) return undefined;
    const document = this.#yaml.parseDocument(source, { schema: 'failsafe', prettyErrors: false, uniqueKeys: false });
    return document.errors.length === 0 && document.warnings.length === 0
      ? (document.contents ?? undefined)
      : undefined;
  }

  #textOf(entry: Entry): string {
    const node = this.#parse(entry);
    if (this.#yaml?.isScalar(node)) return String(node.value).trim();
    const lines = entry.source.split('\n').map((line) => line.trim());
    const written = lines.filter((line) => line && !line.startsWith('#')).join(' ');
    return written.replace(/^(["'])(.*)\1$/, '$2');
  }

  #items(entry: Entry): Named[] | undefined {
    const node = this.#parse(entry);
    const items: Named[] = [];
    let [offset, line] = [0, entry.line];
    for (const item of this.#yaml?.isSeq(node) ? node.items : [node]) {
      if (!this.#yaml?.isScalar(item)) return undefined;
      const start = item.range?.[0] ?? offset;
      line += newlines(entry.source.slice(offset, start));
      offset = start;
      for (const name of splitList(String(item.value))) items.push({ name, line });
    }
    return items;
  }
}

/** Keeps the numbers of the lines. The fence closes at the end of the file, or right after the front matter. */
function unfenced(text: string): string {
  const [fence, ticks] = FENCE.exec(text) ?? [];
  if (!fence || !ticks) return text;
  const inner = text.replace(fence, fence.replace(/\S/g, '')).trimEnd();
  const early = inner.replace(`\n---\n${ticks}\n`, '\n---\n\n');
  return early === inner && inner.endsWith(ticks) ? inner.slice(0, -ticks.length) : early;
}

/** `text` has only \n for line ends. */
export async function splitFrontMatter(text: string, report: Report): Promise<{ keys: FrontMatter; body: string }> {
  const content = unfenced(text);
  const [opening, dashes] = OPENING.exec(content) ?? [];
  if (opening === undefined) return { keys: new FrontMatter([], undefined, report), body: content.trim() };

  const rest = content.slice(opening.length);
  const closing = (dashes ? CLOSING.exec(rest) : null) ?? UNCLOSED.exec(rest);
  if (!dashes || !closing?.[0])
    report(newlines(opening) || 1, 'The front matter needs a line of --- above and below it');
  const end = closing?.index ?? rest.length;
  if (end > MAX_FRONT_MATTER) throw new Error(`its front matter has more than ${MAX_FRONT_MATTER} characters`);
  const entries = entriesOf(rest.slice(0, end), newlines(opening) + 1);
  const body = rest.slice(end + (closing?.[0].length ?? 0)).trim();
  return { keys: new FrontMatter(entries, await import('yaml'), report), body };
}
