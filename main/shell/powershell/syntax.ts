export type Span = [start: number, end: number];

export type Expression =
  /** A string or a number. `bare` is a command's argument that does not start with a quote. */
  | { kind: 'text'; pieces: (string | Expression)[]; bare?: true }
  | { kind: 'variable'; name: string; span: Span }
  | { kind: 'list'; items: Expression[] }
  /** `( )`, `$( )` or `@( )`; a script block; the values of a hash table. */
  | { kind: 'group' | 'block' | 'table'; body: Statement[] }
  /** Operators, properties and indexes. They only compute, so their precedence is of no interest. */
  | { kind: 'computed'; items: Expression[] }
  | { kind: 'opaque'; doubt: string; span: Span; items: Expression[] };

/** `-Name`, `-Name:value` or a value. */
export type Element = { parameter: string; value?: Expression } | { parameter?: undefined; value: Expression };

interface Placed {
  span: Span;
  /** As written, without redirections. */
  text: string;
  /** The files that its streams are sent to. */
  targets: Expression[];
}

export interface Command extends Placed {
  kind: 'command';
  name: Expression;
  elements: Element[];
  /** What follows the name, as written. */
  tail: string;
}

export type Stage = Command | (Placed & { kind: 'value'; value: Expression });

export type Statement =
  | { kind: 'chain'; links: { operator: string | undefined; stages: Stage[] }[] }
  | { kind: 'assignment'; span: Span; target: Expression; value: Statement }
  /** `items` are its conditions and blocks. `variable` is the one that `foreach` sets. */
  | { kind: 'keyword'; keyword: string; span: Span; items: Expression[]; variable?: Expression };

/** The line is not understood. The message is a sentence for the user. */
export class Unclear extends Error {}

export function isVariable(expression: Expression, name: string): boolean {
  return expression.kind === 'variable' && expression.name.toLowerCase() === name;
}

/** The text that an expression stands for, where that can be known. `variables` has lower-case keys. */
export function textOf(
  expression: Expression,
  variables?: ReadonlyMap<string, string | undefined>,
): string | undefined {
  if (expression.kind === 'variable') return variables?.get(expression.name.toLowerCase());
  if (expression.kind !== 'text') return undefined;
  const pieces = expression.pieces.map((piece) => (typeof piece === 'string' ? piece : textOf(piece, variables)));
  return pieces.includes(undefined) ? undefined : pieces.join('');
}

export function itemsOf(expression: Expression): Expression[] {
  return expression.kind === 'list' ? expression.items : [expression];
}

/** The expression that a statement consists of, if it is no more than that. */
export function soleValue(statement: Statement): Expression | undefined {
  const [stage, ...more] = statement.kind === 'chain' ? statement.links.flatMap((link) => link.stages) : [];
  return stage?.kind === 'value' && more.length === 0 ? stage.value : undefined;
}
