import { childrenOf, type Element } from './tree.ts';

const LANGUAGE_CLASS =
  /(?:^|\s)(?:language-|lang-|highlight-(?:source-|text-)?|brush:\s*|sourceCode\s+|src-)([\w+#-]+)/;
const NO_LANGUAGE = /^(?:none|default|plain|plaintext|nohighlight|undefined)$/;

/** Highlighters name it on the <pre>, on the <code> in it, or on one of two elements around it. */
export function languageOf(pre: Element): string {
  const inner = childrenOf(pre).find(({ name }) => name === 'pre');
  if (inner) return languageOf(inner);
  const code = childrenOf(pre).find(({ name }) => name === 'code');
  for (const element of [code, pre, pre.parent, pre.parent?.parent]) {
    const attributes = element?.attributes ?? {};
    const name =
      attributes['data-language'] ?? attributes['data-lang'] ?? LANGUAGE_CLASS.exec(attributes.class ?? '')?.[1];
    if (name && /^[\w+#-]{1,20}$/.test(name)) return NO_LANGUAGE.test(name) ? '' : name.toLowerCase();
  }
  return pre.classes.includes('rust') ? 'rust' : '';
}
