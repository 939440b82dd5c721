import { fenced, inlineCode } from '../../fences.ts';
import { MAX_TEXT_LENGTH } from '../limits.ts';
import { languageOf } from './code.ts';
import { gridOf, tableOf } from './table.ts';
import { ancestorsOf, childrenOf, type Element, hasClass, SILENT, textOf } from './tree.ts';
import { MARKS, withoutMarks, Writer } from './writer.ts';

const BLOCKS = new Set(
  `address article aside caption center dd details dialog div dl dt fieldset figcaption figure footer form header hgroup
   hr legend main nav p section summary table tr`.split(/\s+/),
);
const SIGNS = new Map(Object.entries({ b: '**', strong: '**', i: '*', em: '*', del: '~~', s: '~~' }));
const DECORATION = /^(?:headerlink|hash-link|linenos?|linenodiv|line-numbers-rows|lnt|gutter|copy-?button)$/;
/** Sighted readers never see a picture's description, so one that goes on and on is pointed out. */
const MAX_DESCRIPTION_LENGTH = 150;
const MAX_URL_LENGTH = 2000;

const isHeading = (name: string): boolean => /^h[1-6]$/.test(name);

/** Renders the elements of one page. */
export class Markdown {
  readonly #writer = new Writer();
  readonly #base: URL | undefined;
  readonly #omitted: Set<Element>;
  /** The elements that hold what does not fit on one line. */
  readonly #tall: Set<Element>;
  readonly #withLinks: Set<Element>;
  readonly #withBlocks: Set<Element>;
  /** The signs that are open, since they do not nest. */
  readonly #open = new Set<string>();
  /** Bounded, since a long base address would multiply a page's size. */
  #urlsLength = 0;

  constructor(elements: Element[], omitted: Set<Element>, base: URL | undefined) {
    this.#base = base;
    this.#omitted = omitted;
    this.#tall = ancestorsOf(elements.filter(({ name }) => name === 'pre' || name === 'table' || isHeading(name)));
    this.#withBlocks = ancestorsOf(elements.filter(({ name }) => BLOCKS.has(name) || name === 'li'));
    this.#withLinks = ancestorsOf(elements.filter(({ name, attributes }) => name === 'a' && attributes.href));
  }

  render(content: Element): { text: string; hidden: string[] } {
    this.#children(content);
    return withoutMarks(this.#writer.toString());
  }

  #children(element: Element): void {
    for (const child of element.children)
      if (typeof child === 'string') this.#writer.text(child.replaceAll(MARKS, ''), element.isHidden);
      else if (!this.#isLeftOut(child)) this.#element(child);
  }

  #isLeftOut(element: Element): boolean {
    const { name, size, attributes } = element;
    if (SILENT.has(name) || this.#omitted.has(element) || hasClass(element, DECORATION)) return true;
    if (name === 'button')
      return size === 0 || (size < 30 && (hasClass(element, /copy/i) || /^\s*copy/i.test(textOf(element))));
    if (element.classes.includes('line-numbers')) return size > 0 && !/[^\d\s]/.test(textOf(element));
    // A formula as it is drawn, beside its source.
    if (element.classes.includes('katex-html')) return true;
    return name === 'a' && size < 2 && !!attributes.href?.includes('#') && /^\s*[¶§#\u200B]\s*$/.test(textOf(element));
  }

  #element(element: Element): void {
    const { name } = element;
    const writer = this.#writer;
    const fill = (): void => this.#children(element);
    const sign = SIGNS.get(name);
    if (name === 'a') this.#link(element);
    else if (name === 'pre') this.#code(element, !writer.isOnOneLine);
    else if (name === 'code' || name === 'kbd' || name === 'samp' || name === 'tt') this.#inlineCode(element);
    else if (sign && !this.#withBlocks.has(element)) this.#wrap(element, sign, sign);
    else if (name === 'sup' && element.size < 10 && !this.#withLinks.has(element)) this.#wrap(element, '^', '');
    else if (name === 'br') writer.break(1);
    else if (name === 'img') this.#image(element);
    else if (name === 'math') this.#formula(element);
    else if (name === 'input' && element.attributes.type === 'checkbox' && element.parent?.name === 'li')
      writer.write('checked' in element.attributes ? '[x]' : '[ ]');
    else if (isHeading(name)) this.#apart(2, () => this.#heading(element));
    else if (name === 'ul' || name === 'ol') this.#list(element);
    else if (name === 'li') this.#item(element, '- ');
    else if (name === 'blockquote') this.#apart(2, () => writer.indent('> ', '> ', fill));
    else if (name === 'table') this.#apart(2, () => this.#table(element));
    else if (name === 'td' || name === 'th') this.#spaced(fill);
    else if (BLOCKS.has(name)) this.#apart(2, fill);
    else if (name === 'button' || name === 'label') this.#spaced(fill);
    else fill();
  }

  #apart(breaks: 1 | 2, fill: () => void): void {
    this.#writer.break(breaks);
    fill();
    this.#writer.break(breaks);
  }

  #spaced(fill: () => void): void {
    fill();
    this.#writer.text(' ', false);
  }

  #wrap(element: Element, open: string, close: string): void {
    if (this.#open.has(open) || this.#tall.has(element)) return this.#children(element);
    this.#open.add(open);
    this.#writer.wrap(open, close, () => this.#children(element));
    this.#open.delete(open);
  }

  #heading(element: Element): void {
    if (this.#writer.isOnOneLine) this.#children(element);
    else this.#wrap(element, `${'#'.repeat(Number(element.name[1]))} `, '');
  }

  #urlOf(reference: string | undefined): string | undefined {
    const url = reference && this.#urlsLength < MAX_TEXT_LENGTH ? URL.parse(reference, this.#base) : null;
    this.#urlsLength += url?.href.length ?? 0;
    if (!url || !/^(?:https?|ftp|mailto):$/.test(url.protocol) || url.href.length > MAX_URL_LENGTH) return undefined;
    // A link to a playground repeats the whole example.
    if (url.search.includes('%0A')) return undefined;
    return url.href.replaceAll('(', '%28').replaceAll(')', '%29').replaceAll(' ', '%20');
  }

  #link(element: Element): void {
    const { href } = element.attributes;
    // A link within the page leads to nothing that is not here already.
    const url = href?.startsWith('#') ? undefined : this.#urlOf(href);
    if (!url) return this.#children(element);
    this.#wrap(element, '[', `](${url})`);
    if (this.#tall.has(element)) this.#apart(2, () => this.#writer.write(`<${url}>`));
  }

  #image({ attributes, isHidden }: Element): void {
    const description = attributes.alt?.replaceAll(MARKS, '') ?? '';
    const url = this.#urlOf(attributes['data-src'] ?? attributes.src);
    const isTiny = Number.parseInt(attributes.width ?? '', 10) <= 1;
    const fill = (): void =>
      this.#writer.text(description, isHidden || isTiny || description.length > MAX_DESCRIPTION_LENGTH);
    if (url && !this.#open.has('[')) this.#writer.wrap('![', `](${url})`, fill);
    else fill();
  }

  #formula(element: Element): void {
    const source = childrenOf(element)
      .flatMap(childrenOf)
      .find(({ attributes }) => attributes.encoding === 'application/x-tex');
    this.#wrap(source ?? element, '$', '$');
  }

  #list(list: Element): void {
    let number = Number.parseInt(list.attributes.start ?? '1', 10) || 0;
    this.#apart(list.parent?.name === 'li' ? 1 : 2, () => {
      for (const child of list.children)
        if (typeof child === 'string' || child.name !== 'li') this.#children({ ...list, children: [child] });
        else if (!this.#isLeftOut(child)) this.#item(child, list.name === 'ol' ? `${number++}. ` : '- ');
    });
  }

  #item(item: Element, bullet: string): void {
    this.#apart(1, () => this.#writer.indent(bullet, ' '.repeat(bullet.length), () => this.#children(item)));
  }

  #table(table: Element): void {
    const isLayout = this.#tall.has(table) || table.attributes.role === 'presentation' || this.#writer.isOnOneLine;
    const grid = isLayout ? undefined : gridOf(table);
    if (!grid) return this.#children(table);
    for (const child of childrenOf(table)) if (child.name === 'caption') this.#element(child);
    const rows = grid.map((row) => row.map((cell) => (cell ? this.#writer.cell(() => this.#children(cell)) : '')));
    const hasHeader = grid[0]?.some((cell) => cell?.parent?.parent?.name === 'thead') || grid[0]?.at(-1)?.name === 'th';
    this.#writer.block(tableOf(rows, hasHeader));
  }

  #inlineCode(element: Element): void {
    const link = childrenOf(element).find(({ name, size }) => name === 'a' && size === element.size);
    if (this.#tall.has(element)) this.#children(element);
    else if (link) this.#link({ ...link, children: [{ ...link, name: 'code' }] });
    else this.#code(element, false);
  }

  #code(element: Element, isBlock: boolean): void {
    const pieces: string[] = [];
    this.#gather(element, pieces);
    const code = pieces.join('');
    if (!code.trim()) this.#writer.text(code, false);
    else if (isBlock) this.#writer.block(fenced(code.replaceAll(/^\n|\n$/g, ''), languageOf(element)));
    else {
      this.#writer.text(/^\s/.test(code) ? ' ' : '', false);
      this.#writer.write(inlineCode(code.replaceAll(/\s+/g, ' ').trim()));
      this.#writer.text(/\s$/.test(code) ? ' ' : '', false);
    }
  }

  /** The text of code as it is shown, where a line may be an element of its own. */
  #gather(element: Element, pieces: string[]): void {
    let hasEndedLine = false;
    for (const child of element.children) {
      if (typeof child === 'string') {
        const text = (hasEndedLine ? child.replace(/^\n/, '') : child).replaceAll(MARKS, '');
        if (text) pieces.push(this.#writer.mark(text, element.isHidden));
      } else if (child.name === 'br') pieces.push('\n');
      else if (!this.#isLeftOut(child)) {
        const isLine = BLOCKS.has(child.name) || (child.name === 'code' && child.classes.length > 1);
        if (isLine && pieces.length > 0 && !pieces.at(-1)?.endsWith('\n')) pieces.push('\n');
        const length = pieces.length;
        this.#gather(child, pieces);
        hasEndedLine = isLine && (pieces.length === length || !pieces.at(-1)?.endsWith('\n'));
        if (hasEndedLine) pieces.push('\n');
      }
    }
  }
}
