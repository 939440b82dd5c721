import { ancestorsOf, childrenOf, type Element, hasClass, SILENT, type Tree } from './tree.ts';

const FRAME_ROLE = /^(?:navigation|banner|contentinfo|complementary|search|menu|menubar|dialog|alertdialog)$/;
const FRAME_NAME =
  /^(?:(?:site|page|sphinx)[-_]?)?(?:sidebar|nav|navbar|navigation|navheader|navfooter|footer|breadcrumbs?|toc|skip-link|cookie-(?:banner|consent|notice))$/i;
/** In the main content, more navigation than this is an index that the reader came for. */
const MAX_INNER_FRAME = 300;
const MIN_CONTENT = 200;

const isMain = ({ name, attributes }: Element): boolean => name === 'main' || attributes.role === 'main';

function isFrame(element: Element, isInContent: boolean): boolean {
  const { name, attributes } = element;
  if (name === 'nav' || name === 'dialog' || FRAME_ROLE.test(attributes.role ?? '')) return true;
  if (isInContent) return hasClass(element, /^breadcrumbs?$/);
  if (name === 'header' || name === 'footer' || name === 'aside') return true;
  // A section's id is made of its heading, which may well be "Navigation".
  return /^(?:div|ul|table)$/.test(name) && (hasClass(element, FRAME_NAME) || FRAME_NAME.test(attributes.id ?? ''));
}

/** Lists of nothing but links that stand before the page's first heading, outside any section. */
function menusOf(elements: Element[]): Set<Element> {
  const title = elements.findIndex(({ name }) => name === 'h1');
  const isLinkItem = (item: Element): boolean =>
    childrenOf(item).some(({ name, size }) => name === 'a' && size === item.size);
  return new Set(
    elements.slice(0, Math.max(0, title)).filter((list) => list.name === 'ul' && childrenOf(list).every(isLinkItem)),
  );
}

/**
 * The element with the main content, and the site's frame within it. Only menus and what a page calls navigation are left
 * out: to go by the density of links or prose would lose references and indexes.
 */
export function contentOf({ root, elements }: Tree): { content: Element; omitted: Set<Element> } {
  const [main, ...others] = elements.filter((element) => isMain(element) && element.size > 0 && !element.isHidden);
  const aroundMain = ancestorsOf(main ? [main] : []);
  const isWithinMain = (element?: Element): boolean => !!element && (element === main || isWithinMain(element.parent));
  const isOnly = main && others.every(isWithinMain) && main.size >= Math.min(MIN_CONTENT, root.size / 20);
  const content = isOnly ? main : root;
  const withSubstance = ancestorsOf(elements.filter(({ name }) => name === 'h1' || name === 'pre'));
  const menus = menusOf(content === root ? elements : []);
  const omitted = new Set<Element>();
  let omittedSize = 0;

  function visit(parent: Element, isInContent: boolean): void {
    for (const element of childrenOf(parent)) {
      if (SILENT.has(element.name)) continue;
      const isNav = element.name === 'nav' || element.attributes.role === 'navigation';
      const mayGo = isInContent
        ? element.size < MAX_INNER_FRAME && !withSubstance.has(element)
        : isNav || (!withSubstance.has(element) && element.size < root.size / 2);
      if (
        mayGo &&
        !aroundMain.has(element) &&
        (isFrame(element, isInContent) || (!isInContent && menus.has(element)))
      ) {
        omitted.add(element);
        omittedSize += element.size;
      } else visit(element, isInContent || isMain(element) || /^(?:article|section|pre)$/.test(element.name));
    }
  }

  visit(content, content !== root);
  const left = content.size - omittedSize;
  if (left < MIN_CONTENT && omittedSize > left * 4) omitted.clear();
  return { content, omitted };
}
