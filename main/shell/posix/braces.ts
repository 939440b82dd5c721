import { syntaxOf } from '../glob.ts';

const MAX_WORDS = 1000;
/** zsh takes the dots for a range even if they are quoted, which puts other characters between them here. */
const DOTS = /\.[\\\0]*\./;

function choices(inside: string): string[] | undefined {
  const syntax = syntaxOf(inside);
  if (syntax.includes(',')) {
    let end = -1;
    return syntax.split(',').map(({ length }) => inside.slice(end + 1, (end += length + 1)));
  }
  if (!DOTS.test(inside)) return [`{${inside}}`];
  const [, from, to] = /^(0|[1-9]\d{0,5})\.\.(0|[1-9]\d{0,5})$/.exec(inside)?.map(Number) ?? [];
  if (from === undefined || to === undefined || Math.abs(to - from) >= MAX_WORDS) return undefined;
  return Array.from({ length: Math.abs(to - from) + 1 }, (_, step) => String(from + step * Math.sign(to - from)));
}

/** Expands `a{b,c}` and `{1..3}`. Nested and unbalanced braces, on which shells differ, give undefined. */
export function expandBraces(pattern: string): string[] | undefined {
  const syntax = syntaxOf(pattern);
  const [first, last] = [syntax.indexOf('{'), syntax.lastIndexOf('}')];
  if (first < 0 || last < first) return [pattern];
  if (!syntax.slice(first, last).includes(',') && !DOTS.test(pattern.slice(first, last))) return [pattern];
  if (/[{}]/.test(syntax.replace(/\{[^{}]+\}/g, ''))) return undefined;
  let [words, from] = [[''], 0];
  for (const { index, 0: group } of syntax.matchAll(/\{[^{}]+\}/g)) {
    const options = choices(pattern.slice(index + 1, index + group.length - 1));
    if (!options || words.length * options.length > MAX_WORDS) return undefined;
    const between = pattern.slice(from, index);
    // bash reads on past a pair without a comma, and may close it with a later brace.
    if (options[0]?.startsWith('{') && syntax.slice(index, last).includes(',')) return undefined;
    [words, from] = [words.flatMap((word) => options.map((option) => word + between + option)), index + group.length];
  }
  return words.map((word) => word + pattern.slice(from));
}
