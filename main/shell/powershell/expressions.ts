import type { Scanner } from './scanner.ts';
import { END_OF_WORD, readBareWord, readString, readVariable } from './strings.ts';
import type { Expression, Statement } from './syntax.ts';

export const NUMBER = /\d+(?:\.\d+)?(?:[kmgt]b)?(?=[ \t\n;,|)\]}*/%+-]|\.\.|$)/iy;

const COMPARISON = 'eq|ne|[gl][te]|(?:not)?(?:like|match|contains|in)|replace|split';
const BINARY = new RegExp(
  String.raw`-(?:[ci]?(?:${COMPARISON})|b?(?:and|x?or)|join|f|as|is|isnot)(?=[ \t\n$'"(])|\.\.|[-+*/%](?![-+=>a-z])`,
  'iy',
);
const UNARY = /-(?:not|join|split)(?=[ \t$(])|[!,](?=[ \t$(])|-(?=[\d$(])/iy;
const TYPE = /\[[a-z][\w.]*(?:\[\])?\]/iy;
const NAME = /[a-z_]\w*/iy;

const CALLS = 'A method can do anything';
const CONVERTS = 'Using a .NET type can run its code';

function opaque(scanner: Scanner, start: number, doubt: string, items: Expression[]): Expression {
  return { kind: 'opaque', doubt, span: scanner.spanFrom(start), items };
}

function readEntry(scanner: Scanner): Statement {
  if (!scanner.take(NAME)) scanner.expect(/'[^']*'|"[^"$`]*"/y);
  scanner.skipBlanks();
  scanner.expect('=');
  return scanner.statement();
}

function closed<T>(scanner: Scanner, content: T, closer: string): T {
  scanner.skipLines();
  scanner.expect(closer);
  return content;
}

export function readBracketed(scanner: Scanner): Expression | undefined {
  if (scanner.take('(')) return { kind: 'group', body: [closed(scanner, scanner.statement(), ')')] };
  if (scanner.take(/[$@]\(/y)) return { kind: 'group', body: scanner.statements(')') };
  if (scanner.take('{')) return { kind: 'block', body: scanner.statements('}') };
  if (scanner.take('@{')) return { kind: 'table', body: scanner.statements('}', [], () => readEntry(scanner)) };
  return undefined;
}

/** The arguments that directly follow a member, if any do. `.Where{ }` needs no round brackets. */
function readCall(scanner: Scanner): Expression[] | undefined {
  if (scanner.take(/\([ \t]*\)/y)) return [];
  if (scanner.take('(')) return [closed(scanner, readExpression(scanner), ')')];
  return scanner.take('{') ? [{ kind: 'block', body: scanner.statements('}') }] : undefined;
}

/** Members and indexes. */
function readSuffixes(scanner: Scanner, start: number, target: Expression): Expression {
  const access = scanner.take(/\.(?!\.)|::|\[/y);
  if (access === undefined) return target;
  let result: Expression;
  if (access === '[') result = { kind: 'computed', items: [target, closed(scanner, readExpression(scanner), ']')] };
  else {
    if (!scanner.take(NAME)) scanner.expect(/'[^']*'(?!')/y);
    const args = readCall(scanner);
    result =
      args || access === '::'
        ? opaque(scanner, start, args ? CALLS : CONVERTS, [target, ...(args ?? [])])
        : { kind: 'computed', items: [target] };
  }
  return scanner.nested(() => readSuffixes(scanner, start, result));
}

function readOperand(scanner: Scanner): Expression {
  scanner.skipLines();
  const start = scanner.at;
  if (scanner.take(UNARY)) return { kind: 'computed', items: [scanner.nested(() => readOperand(scanner))] };
  const number = scanner.take(NUMBER);
  if (number) return { kind: 'text', pieces: [number] };
  if (scanner.take(TYPE)) {
    if (scanner.sees(/::/y)) return readSuffixes(scanner, start, { kind: 'computed', items: [] });
    // After a type, a sign is no operator between two values.
    if (scanner.sees(/[ \t]*([+,]|-(?![a-z]))/iy)) scanner.fail();
    const items = scanner.sees(/[ \t]*[$@('"[\d]/y) ? [scanner.nested(() => readOperand(scanner))] : [];
    return opaque(scanner, start, CONVERTS, items);
  }
  const primary = readBracketed(scanner) ?? readString(scanner) ?? readVariable(scanner) ?? scanner.fail();
  const operand = readSuffixes(scanner, start, primary);
  return scanner.take(/\+\+|--/y) ? opaque(scanner, start, 'It changes a variable', [operand]) : operand;
}

function readList(scanner: Scanner, readItem: (scanner: Scanner) => Expression): Expression {
  const first = readItem(scanner);
  const items = [first];
  while (scanner.takeNext(',')) {
    scanner.skipLines();
    items.push(readItem(scanner));
  }
  return items.length > 1 ? { kind: 'list', items } : first;
}

export function readExpression(scanner: Scanner): Expression {
  return scanner.nested(() => {
    const start = scanner.at;
    const first = readList(scanner, readOperand);
    const items = [first];
    let converts = false;
    for (let operator; (operator = scanner.takeNext(BINARY));) {
      converts ||= /^-(as|is)/i.test(operator);
      items.push(readList(scanner, readOperand));
    }
    if (converts) return opaque(scanner, start, CONVERTS, items);
    return items.length > 1 ? { kind: 'computed', items } : first;
  });
}

/** One value in the syntax of a command's arguments, in which text needs no quotes. */
export function readWord(scanner: Scanner): Expression {
  const start = scanner.at;
  if (scanner.take(/@\w+(?![\w/-])/y)) return opaque(scanner, start, 'Splatting hides the arguments', []);
  const primary = readBracketed(scanner) ?? readString(scanner);
  if (primary) return readSuffixes(scanner, start, primary);
  const variable = readVariable(scanner);
  if (variable && (scanner.sees(END_OF_WORD) || scanner.sees(/[.[=]|::/y)))
    return readSuffixes(scanner, start, variable);
  scanner.at = start;
  return readBareWord(scanner);
}

export function readArgument(scanner: Scanner): Expression {
  return readList(scanner, (scanner) => (scanner.sees(/-[\p{L}_?]/uy) ? scanner.fail() : readWord(scanner)));
}
