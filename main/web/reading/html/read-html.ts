import type { Page } from '../page.ts';
import { contentOf } from './content.ts';
import { Markdown } from './markdown.ts';
import { childrenOf, type Element, parseTree, textOf } from './tree.ts';
import { markHidden } from './visibility.ts';

/** A page with scripts and less text than this may be only the shell of an application. */
const MAX_SHELL_LENGTH = 200;
const WAITING = /^\W*loading\b|\b(?:enable|requires?|needs?|without|turn on)\b.{0,30}\bjavascript\b/im;

const isScript = ({ name, attributes }: Element): boolean => name === 'script' && !attributes.type?.includes('json');
const isMountPoint = ({ name, attributes, size }: Element): boolean =>
  size === 0 && (name === 'main' || name === 'app-root' || /^_*(?:root|app|next|nuxt)$/.test(attributes.id ?? ''));

/** Where the page sends a browser on to, or what it shows in frames. */
function targetsOf(elements: Element[], base: URL | undefined): string[] {
  const references = elements.flatMap(({ name, attributes }) => {
    if (name === 'frame' || name === 'iframe') return attributes.src ?? [];
    if (name !== 'meta' || attributes['http-equiv']?.toLowerCase() !== 'refresh') return [];
    return /url\s*=\s*["']?([^"']+)/i.exec(attributes.content ?? '')?.[1] ?? [];
  });
  return references.map((reference) => URL.parse(reference, base)?.href ?? '').filter((url) => /^https?:/.test(url));
}

export function readHtml(html: string, url: string): Page {
  const tree = parseTree(html);
  const { elements } = tree;
  const notes = markHidden(tree) ? [] : ['The page is too intricate to check fully for hidden text.'];
  const reference = elements.find(({ name, attributes }) => name === 'base' && attributes.href)?.attributes.href;
  const base = URL.parse(reference ?? '', url) ?? URL.parse(url) ?? undefined;
  const { content, omitted } = contentOf(tree);
  let page = new Markdown(elements, omitted, base).render(content);

  if (content.size < MAX_SHELL_LENGTH) {
    // Some applications, such as forums, give their whole content to browsers without JavaScript.
    const stands = elements.filter(({ name }) => name === 'noscript');
    const fallback = { ...tree.root, children: stands.map((element) => ({ ...element, name: 'div' })) };
    const other = new Markdown(elements, omitted, base).render(fallback);
    const isShell = !page.text || WAITING.test(page.text.slice(0, MAX_SHELL_LENGTH * 5)) || elements.some(isMountPoint);
    if (stands.some((element) => element.size > MAX_SHELL_LENGTH * 2 && childrenOf(element).length > 0)) {
      page = { text: `${page.text}\n\n${other.text}`.trim(), hidden: [...page.hidden, ...other.hidden] };
      notes.push('This is what the page shows without JavaScript. A browser may show something else.');
    } else if (isShell && elements.some(isScript))
      notes.push('The page is empty, or nearly so, without JavaScript, which was not run.');
    else if (!page.text) notes.push('The page has no text.');
    // In the text, since notes hold no words of the page.
    const targets = targetsOf(elements, base).map((target) => `The page leads to <${target}>`);
    page.text = [page.text, ...targets.slice(0, 10)].join('\n\n').trim();
  }
  const title = elements.find(({ name, parent }) => name === 'title' && parent?.name !== 'svg');
  return { title: title && textOf(title), ...page, notes };
}
