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

/** More backticks than the code has in a row. */
function ticksFor(code: string, least: number): string {
  return '`'.repeat((code.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length + 1), least));
}

export function fenced(code: string, language: string): string {
  const fence = ticksFor(code, 3);
  return `${fence}${language}\n${code}\n${fence}`;
}

export function inlineCode(code: string): string {
  return code.includes('`') ? `${ticksFor(code, 1)} ${code} ${ticksFor(code, 1)}` : `\`${code}\``;
}
