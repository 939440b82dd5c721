import { isRecord } from '../../preload/contract/json-schema.ts';
import { withinTimeLimit } from '../settings/bounded-regex.ts';

/** Undefined stands for "cannot be told yet". */
type Truth = boolean | undefined;

const TOKEN = /&&|\|\||[=!]==?|=~|[<>]=?|[!()]|'[^']*'|\/(?:\\.|[^/\\])+\/[a-z]*|[^\s()!=<>&|']+/g;

const textOf = (value: unknown): string => (typeof value === 'string' ? value : JSON.stringify(value));

function equals(value: unknown, written: string): boolean {
  if (written === 'true' || written === 'false') return Boolean(value) === (written === 'true');
  return textOf(value) === written.replace(/^'(.*)'$/, '$1');
}

const COMPARISONS: Record<string, (value: unknown, written: string) => boolean> = {
  '==': equals,
  '===': equals,
  '!=': (value, written) => !equals(value, written),
  '!==': (value, written) => !equals(value, written),
  '<': (value, written) => Number(value) < Number(written),
  '<=': (value, written) => Number(value) <= Number(written),
  '>': (value, written) => Number(value) > Number(written),
  '>=': (value, written) => Number(value) >= Number(written),
  '=~': (value, written) => {
    const end = written.lastIndexOf('/');
    return withinTimeLimit(() => new RegExp(written.slice(1, end), written.slice(end + 1)).test(textOf(value)));
  },
};

const not = (truth: Truth): Truth => (truth === undefined ? undefined : !truth);

/**
 * Whether a `when` clause can hold. An extension sets its own keys only once it runs, and it runs only once something of
 * it is used, so a key without a value rules nothing out. Nor does a clause that cannot be read.
 */
export function mayHold(clause: string | undefined, valueOf: (key: string) => unknown): boolean {
  if (!clause) return true;
  const tokens = [...(clause.match(TOKEN) ?? [])].toReversed();
  const take = (token: string): boolean => tokens.at(-1) === token && tokens.pop() !== undefined;
  const chain = (operator: string, decisive: boolean, operand: () => Truth): Truth => {
    const truths = [operand()];
    while (take(operator)) truths.push(operand());
    if (truths.includes(decisive)) return decisive;
    return truths.includes(undefined) ? undefined : !decisive;
  };
  const any = (): Truth => chain('||', true, () => chain('&&', false, single));
  const single = (): Truth => {
    if (take('!')) return not(single());
    if (take('(')) {
      const truth = any();
      take(')');
      return truth;
    }
    const key = tokens.pop() ?? '';
    const value = key === 'true' || key === 'false' ? key === 'true' : valueOf(key);
    const negated = take('not');
    if (take('in')) {
      const among = valueOf(tokens.pop() ?? '');
      if (value === undefined || among === undefined) return undefined;
      return negated !== (Array.isArray(among) ? among.includes(value) : isRecord(among) && textOf(value) in among);
    }
    const compare = Object.hasOwn(COMPARISONS, tokens.at(-1) ?? '') ? COMPARISONS[tokens.pop() ?? ''] : undefined;
    const written = compare ? (tokens.pop() ?? '') : '';
    if (value === undefined) return undefined;
    return compare ? compare(value, written) : Boolean(value);
  };
  try {
    return any() !== false || tokens.length > 0;
  } catch {
    return true;
  }
}
