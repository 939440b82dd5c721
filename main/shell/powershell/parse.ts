// A parser for the part of PowerShell whose meaning is certain. It refuses the rest rather than guess.
import { NUMBER, readArgument, readBracketed, readExpression, readWord } from './expressions.ts';
import { Scanner } from './scanner.ts';
import { END_OF_WORD, readBareWord, readVariable } from './strings.ts';
import { type Command, type Element, type Expression, type Stage, type Statement, Unclear } from './syntax.ts';

// PowerShell takes typographic quotes for plain ones, even to end a string.
const LOOKALIKE = /[\u2018-\u201e\r\0]/;
const END_OF_COMMAND = /(?=[\n;|&)}]|$)/y;
const STARTS_VALUE = /[$'"(@[{!,+-]|\.?\d+(?![a-z\d])/iy;
const KEYWORD = /[a-z]+(?=[ \t\n&(),;{|}]|$)/iy;

/** The keywords that are followed by conditions and blocks, with the words that may continue them. */
const CLAUSES = new Map<string, RegExp | undefined>([
  ['if', /else(?:if)?(?=[ \t\n({])/iy],
  ['try', /(?:catch|finally)(?=[ \t\n{])/iy],
  ['do', /(?:while|until)(?=[ \t\n(])/iy],
  ...['foreach', 'for', 'while', 'function', 'filter'].map((keyword) => [keyword, undefined] as const),
]);
const JUMPS = new Set(['return', 'exit', 'throw', 'break', 'continue']);
const REFUSED = new Set(
  `begin catch class clean configuration data define dynamicparam else elseif end enum finally from in inlinescript
  parallel param process sequence switch trap until using var workflow`.split(/\s+/),
);

function readRedirection(scanner: Scanner, targets: Expression[]): boolean {
  if (scanner.take(/[2-6*]>&1/y)) return true;
  if (!scanner.take(/[1-6*]?>>?/y)) return false;
  scanner.skipBlanks();
  targets.push(readArgument(scanner));
  return true;
}

function readElement(scanner: Scanner): Element {
  const start = scanner.at;
  if (scanner.take(/--%(?=[ \t]|$)[^\n|&]*/y)) {
    if (scanner.text.slice(start, scanner.at).includes('"')) scanner.fail();
    const doubt = 'What follows --% is passed on unread';
    return { value: { kind: 'opaque', doubt, span: scanner.spanFrom(start), items: [] } };
  }
  const parameter = scanner.take(/-[a-z_?][\w!%*+\-/=?@\\^~]*/iy)?.slice(1);
  if (parameter === undefined) return { value: readArgument(scanner) };
  if (scanner.take(':')) return { parameter, value: readArgument(scanner) };
  if (scanner.sees(END_OF_WORD)) return { parameter };
  // A quote makes it an ordinary word. A dot or a bracket splits it in two, in some versions and places.
  const isSplit = !scanner.sees(/['"]/y);
  if (isSplit) scanner.expect(/[.[][\w!%*+\-./:=?@[\\\]^~]*/y);
  else scanner.at = start;
  return { value: isSplit ? { kind: 'computed', items: [] } : readBareWord(scanner) };
}

function readCommand(scanner: Scanner): Command {
  const start = scanner.at;
  const isInvoked = scanner.take(/&[ \t]*|\.(?:[ \t]+|(?=[$'"({]))/y) !== undefined;
  if (scanner.sees(/[-:]|\.(?![\w./\\])/y) || (!isInvoked && scanner.sees(STARTS_VALUE))) scanner.fail();
  const name = isInvoked ? readWord(scanner) : readBareWord(scanner);
  const head = scanner.text.slice(start, scanner.at);
  // Without & or a dot, PowerShell does not expand a name.
  if (!isInvoked && head.includes('$')) throw new Unclear('The name of a command holds a $');
  const elements: Element[] = [];
  const targets: Expression[] = [];
  let tail = '';
  let hasDashes = false;
  for (;;) {
    const end = scanner.at;
    scanner.skipBlanks();
    if (scanner.sees(END_OF_COMMAND)) {
      scanner.at = end;
      return { kind: 'command', span: [start, end], text: head + tail, tail, name, elements, targets };
    }
    // Whether two values that touch are one argument or two depends on their kinds.
    if (scanner.at === end && !scanner.sees(tail || isInvoked ? />/y : /[({]/y)) scanner.fail();
    if (readRedirection(scanner, targets)) continue;
    // After --, a parameter and its value become two arguments.
    if (hasDashes && scanner.sees(/-[^\s:]*:/y)) scanner.fail();
    hasDashes ||= scanner.sees(/--(?!\S)/y);
    elements.push(readElement(scanner));
    tail += scanner.text.slice(end, scanner.at);
  }
}

function readFirstStage(scanner: Scanner): Stage {
  if (!scanner.sees(STARTS_VALUE) && !scanner.sees(NUMBER)) return readCommand(scanner);
  const start = scanner.at;
  const value = readExpression(scanner);
  const text = scanner.text.slice(start, scanner.at);
  const targets: Expression[] = [];
  while (scanner.takeNext(/(?=[1-6*]?>)/y) !== undefined) readRedirection(scanner, targets);
  return { kind: 'value', span: scanner.spanFrom(start), text, value, targets };
}

function readPipeline(scanner: Scanner, first: Stage): Stage[] {
  const stages = [first];
  while (scanner.takeNext(/\|(?!\|)/y)) {
    scanner.skipLines();
    stages.push(readCommand(scanner));
  }
  return stages;
}

function readChain(scanner: Scanner): Statement {
  const first = readFirstStage(scanner);
  if (first.kind === 'value' && first.targets.length === 0 && scanner.takeNext(/[-+*/%]?=/y)) {
    const value = scanner.statement();
    return { kind: 'assignment', span: scanner.spanFrom(first.span[0]), target: first.value, value };
  }
  const chain: Statement = { kind: 'chain', links: [{ operator: undefined, stages: readPipeline(scanner, first) }] };
  for (let operator; (operator = scanner.takeNext(/&&|\|\|/y));) {
    scanner.skipLines();
    chain.links.push({ operator, stages: readPipeline(scanner, readFirstStage(scanner)) });
  }
  return chain;
}

function readOpening(scanner: Scanner, opener: RegExp): Expression {
  scanner.skipLines();
  return (scanner.sees(opener) && readBracketed(scanner)) || scanner.fail();
}

function readClauses(scanner: Scanner, keyword: string, start: number): Statement {
  const items: Expression[] = [];
  let variable: Expression | undefined;
  let clause: string | undefined = keyword;
  while (clause) {
    if (clause === 'foreach' || clause === 'for') scanner.expect(/[ \t]*\([ \t]*/y);
    if (clause === 'foreach') {
      variable = readVariable(scanner) ?? scanner.fail();
      scanner.expect(/[ \t]+in[ \t]/iy);
    }
    if (clause.startsWith('for')) items.push({ kind: 'group', body: scanner.statements(')') });
    else if (/^(if|elseif|while|until)$/.test(clause)) items.push(readOpening(scanner, /\(/y));
    else if (/^(function|filter)$/.test(clause)) scanner.expect(/[ \t]+[\w:-]+/y);
    if (keyword === 'do' && clause !== 'do') break;
    items.push(readOpening(scanner, /\{/y));
    const next = CLAUSES.get(keyword);
    clause = next && clause !== 'else' ? scanner.takeNext(next, true)?.toLowerCase() : undefined;
  }
  return { kind: 'keyword', keyword, span: scanner.spanFrom(start), items, variable };
}

function readStatement(scanner: Scanner): Statement {
  const start = scanner.at;
  const keyword = scanner.take(KEYWORD)?.toLowerCase() ?? '';
  if (REFUSED.has(keyword)) throw new Unclear(`It uses the keyword ${keyword}`);
  if (CLAUSES.has(keyword)) return readClauses(scanner, keyword, start);
  if (JUMPS.has(keyword)) {
    const body = scanner.takeNext(END_OF_COMMAND) === undefined ? [scanner.statement()] : [];
    return { kind: 'keyword', keyword, span: scanner.spanFrom(start), items: [{ kind: 'group', body }] };
  }
  scanner.at = start;
  return readChain(scanner);
}

/** After a failure, `statements` holds those that precede it. */
export function parse(text: string): { statements: Statement[]; failure?: string } {
  const statements: Statement[] = [];
  if (LOOKALIKE.test(text)) return { statements, failure: 'It holds a typographic quote or a control character' };
  try {
    return { statements: new Scanner(text, readStatement).statements(/$/y, statements) };
  } catch (error) {
    if (error instanceof Unclear) return { statements, failure: error.message };
    throw error;
  }
}
