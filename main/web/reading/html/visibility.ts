import { colord, extend, type RgbaColor } from 'colord';
import names from 'colord/plugins/names';
import { type Style, Stylesheet } from './stylesheet.ts';
import { childrenOf, type Element, hasClass, textOf, type Tree } from './tree.ts';

extend([names]);

/** What an element hands down. A colour is missing when it cannot be known. */
interface Look {
  /** Nothing below can undo this one. */
  isGone: boolean;
  isInvisible: boolean;
  isTiny: boolean;
  opacity: number;
  color?: RgbaColor;
  background?: RgbaColor;
}

const WHITE = colord('#fff').toRgb();
const SCREEN_READER = /^(?:sr-only|visually-?hidden|screen-reader-(?:text|only))$/;
/** What the common frameworks hide, in style sheets that are not loaded. */
const HIDING_CLASS = /^(?:hidden|d-none|is-hidden|invisible)$/;
const SHOWING_CLASS = /:(?:block|flex|grid|inline|table|contents|visible)|^d-\w\w-(?!none)/;
const MAX_LABEL_LENGTH = 60;
const PIXELS: Record<string, number> = { em: 16, rem: 16, pt: 4 / 3, vw: 12, vh: 8, cm: 38, in: 96, '%': 0.16 };

function pixels(value: string | undefined): number {
  const [, number, unit = ''] = /^([+-]?[\d.]+(?:e\d+)?)([a-z%]*)/.exec(value ?? '') ?? [];
  return Number(number) * (PIXELS[unit] ?? 1);
}

function colorOf(value: string): RgbaColor | undefined {
  const color = colord(value);
  return color.isValid() ? color.toRgb() : undefined;
}

/** Whether it has no room, or lies off the screen. */
function isOutOfSight(style: Style): boolean {
  const clips = /hidden|clip/.test(`${style.overflow} ${style['overflow-x']} ${style['overflow-y']}`);
  const sizes = [style.width, style.height, style['max-width'], style['max-height']];
  const offsets = /absolute|fixed|relative/.test(style.position ?? '') ? [style.left, style.right, style.top] : [];
  const shift = /translate[xy]?\(([^,)]+)/.exec(style.transform ?? '')?.[1];
  return (
    (clips && sizes.some((size) => pixels(size) <= 1)) ||
    [...offsets, shift, style['margin-left'], style['margin-top'], style['text-indent']].some(
      (offset) => pixels(offset) <= -500 || pixels(offset) >= 5000,
    ) ||
    /^rect\((?:[01](?:px)?[\s,]*){4}\)/.test(style.clip ?? '') ||
    /^(?:inset\((?:[5-9]\d|100)%\)|circle\(0(?:px|%)?\))/.test(style['clip-path'] ?? '') ||
    /scale[xy]?\(0[,)]/.test(style.transform ?? '')
  );
}

function isUndisplayed(element: Element, style: Style): boolean {
  if (style['content-visibility'] === 'hidden') return true;
  if (style.display) return style.display === 'none';
  const { hidden } = element.attributes;
  if (hidden !== undefined) return hidden !== 'until-found';
  return hasClass(element, HIDING_CLASS) && !hasClass(element, SHOWING_CLASS);
}

function paint(look: Look, { name, attributes }: Element, style: Style): void {
  const color = style.color ?? (name === 'font' ? attributes.color : undefined);
  if (color && color !== 'inherit') look.color = colorOf(color);
  const background = style['background-color'] ?? style.background ?? attributes.bgcolor;
  const fill = background ? colorOf(background) : undefined;
  if (/\(/.test(style['background-image'] ?? '')) look.background = undefined;
  else if (background && background !== 'none' && fill?.a !== 0) look.background = fill?.a === 1 ? fill : undefined;
  // Code has light colours for a dark ground that a linked style sheet gives it.
  else if (name === 'pre' && look.background === WHITE) look.background = undefined;
}

function blendsIn({ color, background }: Look): boolean {
  if (!color) return false;
  if (color.a < 0.06) return true;
  return !!background && (['r', 'g', 'b'] as const).every((key) => Math.abs(color[key] - background[key]) < 16);
}

const isUnseen = (look: Look): boolean =>
  look.isGone || look.isInvisible || look.isTiny || look.opacity < 0.06 || blendsIn(look);

/** The elements that a visible control reveals: tabs, accordions and the like. */
function panelsOf({ elements }: Tree): Set<Element> {
  const controlled = new Set<string | undefined>();
  let tabs = 0;
  for (const { attributes, isHidden } of elements) {
    if (isHidden) continue;
    if (attributes.role === 'tab') tabs++;
    const ids = attributes['aria-controls'] ?? attributes['data-bs-target'] ?? attributes['data-target'];
    for (const id of ids?.match(/[^\s#]+/g) ?? []) controlled.add(id);
  }
  return new Set(
    elements.filter(
      ({ attributes }) => (attributes.role === 'tabpanel' && tabs-- > 0) || controlled.has(attributes.id),
    ),
  );
}

/** A few words for screen readers are left out rather than pointed out, unless they are all that a cell says. */
function settleLabel(label: Element): void {
  let cell = label.parent;
  while (cell && cell.name !== 'td' && cell.name !== 'th' && cell.size === label.size) cell = cell.parent;
  const text = textOf(label);
  label.children = cell?.size === label.size && /^[\p{L} ]{1,20}$/u.test(text.trim()) ? [text] : [];
}

/** Sets `isHidden` on each element. Returns whether every style could be checked. */
export function markHidden(tree: Tree): boolean {
  const sheet = new Stylesheet();
  for (const element of tree.elements)
    if (element.name === 'style' && element.parent?.name !== 'noscript')
      sheet.add(textOf(element), element.attributes.media);
  let panels = panelsOf(tree);

  function visit(element: Element, inherited: Look): void {
    const declared = sheet.styleOf(element);
    const style = declared ?? {};
    const isForReaders = hasClass(element, SCREEN_READER);
    const isAside = isForReaders || (!!declared && isOutOfSight(style));
    const isLabel = isForReaders || (isAside && (!!style.clip || element.name === 'a'));
    if (isLabel && element.size > 0 && element.size <= MAX_LABEL_LENGTH) {
      settleLabel(element);
      element.isHidden = isUnseen(inherited);
      return;
    }
    const look = { ...inherited };
    // A page that hides all of itself does so until its scripts have run.
    if (!panels.has(element) && element.name !== 'body' && element.name !== 'html') {
      look.isGone ||= isAside || isUndisplayed(element, style);
      if (style.visibility && style.visibility !== 'inherit') look.isInvisible = style.visibility !== 'visible';
      const opacity = Number.parseFloat(style.opacity ?? '') / (style.opacity?.endsWith('%') ? 100 : 1);
      if (opacity < 1 && (style.animation ?? style['animation-name'] ?? 'none') === 'none') look.opacity *= opacity;
    }
    const size = style['font-size'] ?? (/^[\d.]+(?:[a-z%]|\/|$)|^0 /.test(style.font ?? '') ? style.font : undefined);
    if (size) look.isTiny = pixels(size) < 3 || (look.isTiny && /\d(?:em|%)/.test(size));
    paint(look, element, style);
    element.isHidden = isUnseen(look);
    for (const child of childrenOf(element)) visit(child, look);
  }

  const plain: Look = { isGone: false, isInvisible: false, isTiny: false, opacity: 1, background: WHITE };
  visit(tree.root, plain);
  // Only now is it known which controls are hidden themselves.
  const presumed = panels.size;
  if (presumed > 0) panels = panelsOf(tree);
  if (panels.size < presumed) visit(tree.root, plain);
  return !sheet.isExhausted && !tree.isTooDeep;
}
