import { MAX_SELECTOR_STEPS } from '../limits.ts';
import type { Element } from './tree.ts';

export type Style = Record<string, string | undefined>;

interface Declaration {
  name: string;
  value: string;
  isImportant: boolean;
}

interface Compound {
  /** Such as `p`, `.note`, `#top` and `[lang=en]`. */
  parts: string[];
  /** Whether `>` stands before it. */
  isChild: boolean;
}

interface Rule {
  compounds: Compound[];
  declarations: Declaration[];
  rank: number;
}

const RELEVANT =
  /^(?:display|(?:content-)?visibility|opacity|color|background(?:-color|-image)?|font(?:-size)?|(?:max-)?(?:width|height)|overflow(?:-[xy])?|position|left|right|top|margin-(?:left|top)|text-indent|clip(?:-path)?|transform|animation(?:-name)?)$/;
const PART = /[.#]?[\w\P{ASCII}-]+|\[[\w-]+(?:=[^\]]*)?\]|\*/gu;
/** Blocks whose rules hold on a desktop's screen. */
const APPLIES = /^@(?:layer\b|supports (?!not)|media (?:only )?(?:screen|all|(?:screen and )?\(min-width:[^)]*\))$)/i;
const COMMENT = /\/\*[^]*?(?:\*\/|$)/g;
const MAX_SELECTOR_LENGTH = 300;

function declarationsOf(block: string): Declaration[] {
  return block.split(';').flatMap((line) => {
    const colon = line.indexOf(':');
    const name = line.slice(0, colon).trim().toLowerCase();
    if (colon < 0 || !RELEVANT.test(name)) return [];
    const [value = '', flag] = line.slice(colon + 1, colon + 200).split('!');
    return { name, value: value.trim().toLowerCase(), isImportant: flag !== undefined };
  });
}

/** Nothing for a selector with more than names, classes, ids, attributes, descendants and children. */
function compoundsOf(selector: string): Compound[] | undefined {
  if (selector.length > MAX_SELECTOR_LENGTH) return undefined;
  const compounds: Compound[] = [];
  for (const [, child, word = ''] of selector.matchAll(/(>\s*)?([^\s>]+)/g)) {
    const parts = word.match(PART) ?? [];
    if (parts.join('') !== word) return undefined;
    const plain = parts.map((part) => (/^[.#[]/.test(part) ? part.replaceAll(/["']/g, '') : part.toLowerCase()));
    compounds.push({ parts: plain, isChild: child !== undefined });
  }
  return compounds;
}

function has({ name, classes, attributes }: Element, part: string): boolean {
  if (part[0] === '.') return classes.includes(part.slice(1));
  if (part[0] === '#') return attributes.id === part.slice(1);
  if (part[0] !== '[') return part === '*' || part === name;
  const [attribute = '', value] = part.slice(1, -1).split('=');
  return value === undefined ? attribute in attributes : attributes[attribute] === value;
}

const weightOf = (part: string): number => (part[0] === '#' ? 1e4 : /^[.[]/.test(part) ? 100 : part === '*' ? 0 : 1);

/** The simple rules of a page's own <style> elements, as far as they bear on what can be seen. */
export class Stylesheet {
  /** By one part of what the selector ends with. */
  readonly #rules = new Map<string, Rule[]>();
  #count = 0;
  #steps = 0;

  get isExhausted(): boolean {
    return this.#steps > MAX_SELECTOR_STEPS;
  }

  add(source: string, media = 'all'): void {
    if (!APPLIES.test(`@media ${media}`)) return;
    const css = source.replaceAll(COMMENT, '');
    const open: { prelude: string; applies: boolean }[] = [];
    let from = 0;
    for (const { 0: brace, index } of css.matchAll(/[{}]/g)) {
      const before = css.slice(from, index);
      from = index + 1;
      if (brace === '{') {
        const outer = open.at(-1);
        const prelude = before.slice(before.lastIndexOf(';') + 1).trim();
        open.push({ prelude, applies: !outer || (outer.applies && APPLIES.test(outer.prelude)) });
      } else {
        const block = open.pop();
        if (block?.applies) this.#addRule(block.prelude, declarationsOf(before));
      }
    }
  }

  /** What the cascade declares for the element itself, its `style` attribute included. */
  styleOf(element: Element): Style | undefined {
    const { name, classes, attributes } = element;
    const matched: Rule[] = [];
    if (this.#rules.size > 0)
      for (const key of new Set(['*', name, `#${attributes.id}`, ...classes.map((word) => `.${word}`)]))
        for (const rule of this.#rules.get(key) ?? []) {
          if (this.isExhausted) break;
          if (this.#matches(element, rule.compounds, rule.compounds.length - 1)) matched.push(rule);
        }
    if (matched.length === 0 && !attributes.style) return undefined;
    const declarations = [
      ...matched.toSorted((a, b) => a.rank - b.rank).flatMap((rule) => rule.declarations),
      ...declarationsOf(attributes.style?.replaceAll(COMMENT, '') ?? ''),
    ];
    this.#steps += declarations.length;
    const style: Style = {};
    for (const declaration of [...declarations, ...declarations.filter(({ isImportant }) => isImportant)])
      style[declaration.name] = declaration.value;
    return style;
  }

  #addRule(selectors: string, declarations: Declaration[]): void {
    if (declarations.length === 0) return;
    // A comma in brackets separates no selectors.
    for (const selector of selectors.replaceAll(/\([^()]*\)/g, '()').split(',')) {
      const compounds = compoundsOf(selector);
      const last = compounds?.at(-1);
      if (!compounds || !last) continue;
      const specificity = compounds.flatMap(({ parts }) => parts).reduce((sum, part) => sum + weightOf(part), 0);
      const key = last.parts.findLast((part) => part[0] !== '[') ?? '*';
      const rules = this.#rules.get(key) ?? [];
      rules.push({ compounds, declarations, rank: specificity * 1e7 + this.#count++ });
      this.#rules.set(key, rules);
    }
  }

  #matches(element: Element, compounds: Compound[], index: number): boolean {
    const compound = compounds[index];
    this.#steps++;
    if (!compound?.parts.every((part) => has(element, part))) return false;
    if (index === 0) return true;
    for (let at = element.parent; at && !this.isExhausted; at = compound.isChild ? undefined : at.parent)
      if (this.#matches(at, compounds, index - 1)) return true;
    return false;
  }
}
