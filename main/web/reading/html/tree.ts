import { Parser } from 'htmlparser2';
import { MAX_DEPTH } from '../limits.ts';

export interface Element {
  name: string;
  attributes: Record<string, string | undefined>;
  classes: string[];
  parent: Element | undefined;
  children: (Element | string)[];
  /** The length of the text in it. */
  size: number;
  /** Whether the text directly in it cannot be seen. */
  isHidden: boolean;
}

export interface Tree {
  root: Element;
  /** In the order of the source. */
  elements: Element[];
  isTooDeep: boolean;
}

/** What is in these is no part of the page's text. */
export const SILENT = new Set(
  'script style template title svg canvas iframe object video audio select datalist noscript noembed'.split(' '),
);

const NO_CLASSES: string[] = [];

function create(name: string, attributes: Element['attributes'], parent?: Element): Element {
  const classes = attributes.class?.match(/\S+/g) ?? NO_CLASSES;
  return { name, attributes, classes, parent, children: [], size: 0, isHidden: false };
}

const MAX_IMPLIED = 16;
const ROW_GROUP = { ends: /^t(?:d|h|r|head|body|foot)$|^caption$/, within: /^table$/ };
const CELL = { ends: /^t[dh]$/, within: /^(?:tr|table)$/ };
const TERM = { ends: /^d[dt]$/, within: /^(?:dl|table)$/ };
/** End tags that HTML lets a page omit. The parser supplies them only when nothing else, such as a <p>, is open. */
const IMPLIED = new Map(
  Object.entries({
    li: { ends: /^li$/, within: /^(?:ul|ol|menu|table)$/ },
    tr: { ends: /^t[dhr]$|^caption$/, within: /^table$/ },
    td: CELL,
    th: CELL,
    dd: TERM,
    dt: TERM,
    thead: ROW_GROUP,
    tbody: ROW_GROUP,
    tfoot: ROW_GROUP,
  }),
);

/** How many of the open elements a start tag ends. */
function endedBy(name: string, current: Element): number {
  const rule = IMPLIED.get(name);
  if (!rule) return 0;
  let count = 0;
  for (
    let at = current, level = 1;
    at.parent && level <= MAX_IMPLIED && !rule.within.test(at.name);
    at = at.parent, level++
  )
    if (rule.ends.test(at.name)) count = level;
  return count;
}

export function parseTree(html: string): Tree {
  const tree: Tree = { root: create('', {}), elements: [], isTooDeep: false };
  let current = tree.root;
  /** Where the name of each open element stands in the source. */
  const open: [number, number][] = [];
  let opening: [number, number] = [0, 0];

  /** The parser's work on a tag grows with the depth, so at the limit an element is closed before the next opens. */
  class ShallowParser extends Parser {
    override onopentagname(start: number, end: number): void {
      tree.isTooDeep ||= open.length >= MAX_DEPTH;
      const count = Math.max(endedBy(html.slice(start, end).toLowerCase(), current), open.length + 1 - MAX_DEPTH);
      if (count > 0) for (const name of open.slice(-count).toReversed()) this.onclosetag(...name);
      opening = [start, end];
      super.onopentagname(start, end);
    }
  }

  new ShallowParser({
    onopentag(name, attributes) {
      const element = create(name, attributes, current);
      current.children.push(element);
      tree.elements.push(element);
      current = element;
      open.push(opening);
    },
    ontext(text) {
      const last = current.children.at(-1);
      if (typeof last === 'string') current.children[current.children.length - 1] = last + text;
      else current.children.push(text);
      current.size += text.trim().length;
    },
    onclosetag(name) {
      // A tag that the end of the page cuts off is closed without having been opened.
      if (!current.parent || name !== current.name) return;
      if (!SILENT.has(name)) current.parent.size += current.size;
      current = current.parent;
      open.pop();
    },
  }).end(html);
  return tree;
}

export const childrenOf = ({ children }: Element): Element[] => children.filter((child) => typeof child !== 'string');

export function textOf(node: Element | string): string {
  return typeof node === 'string' ? node : node.children.map(textOf).join('');
}

export const hasClass = ({ classes }: Element, pattern: RegExp): boolean => classes.some((name) => pattern.test(name));

/** The elements that have one of these below them. */
export function ancestorsOf(elements: Element[]): Set<Element> {
  const found = new Set<Element>();
  for (const element of elements) for (let at = element.parent; at && !found.has(at); at = at.parent) found.add(at);
  return found;
}
