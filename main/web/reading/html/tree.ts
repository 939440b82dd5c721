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

export function parseTree(html: string): Tree {
  const tree: Tree = { root: create('', {}), elements: [], isTooDeep: false };
  let current = tree.root;
  let depth = 0;
  let deepest: [number, number] = [0, 0];

  /** The parser's work on a tag grows with the depth, so at the limit an element is closed before the next opens. */
  class ShallowParser extends Parser {
    override onopentagname(start: number, end: number): void {
      if (depth >= MAX_DEPTH) {
        tree.isTooDeep = true;
        this.onclosetag(...deepest);
      }
      super.onopentagname(start, end);
      deepest = [start, end];
    }
  }

  new ShallowParser({
    onopentag(name, attributes) {
      const element = create(name, attributes, current);
      current.children.push(element);
      tree.elements.push(element);
      current = element;
      depth++;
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
      depth--;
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
