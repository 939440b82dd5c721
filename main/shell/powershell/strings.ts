import type { Scanner } from './scanner.ts';
import { type Expression, Unclear } from './syntax.ts';

type Pieces = (string | Expression)[];

export const END_OF_WORD = /[ \t\n&(),;{|}]|$/y;

const VARIABLE = /\$(?:[$^]|[\p{L}\p{Nd}_?]+(?::[\p{L}\p{Nd}_?]+)*|\{[^{}`'"]+\})/uy;
// Left out are backticks, < and >, whose meaning depends on what precedes them, and Unicode's dashes and spaces.
const BARE = /[\p{L}\p{M}\p{N}!#%*+\-./:=?@[\\\]^_~]+/uy;
/** At the start of a word, PowerShell reads these apart from the rest. */
const OWN_TOKEN = /[#\]]|--%|\.['"$]|@(?![\w-]+\/)/y;
/** PowerShell first tries `:name` as a loop's label, and then takes the next character literally, even a quote. */
const AFTER_LABEL = new RegExp(`(?=:[\\p{L}_])${BARE.source}['"$]`, 'uy');
const ESCAPES: Partial<Record<string, string>> = { n: '\n', r: '\r', t: '\t', '"': '"', $: '$', '`': '`' };

export function readVariable(scanner: Scanner): Expression | undefined {
  const start = scanner.at;
  const written = scanner.take(VARIABLE);
  if (written === undefined) return undefined;
  const isBraced = written.endsWith('}');
  if (!isBraced && scanner.sees(/:(?!:)/y)) scanner.fail();
  return { kind: 'variable', name: isBraced ? written.slice(2, -1) : written.slice(1), span: scanner.spanFrom(start) };
}

/** Inside a string PowerShell finds the end of `$( )` by counting brackets, quoted or not, and undoes escapes first. */
function endsWhereItSeems(subexpression: string): boolean {
  let depth = 0;
  for (const { 0: bracket, index } of subexpression.matchAll(/[()]/g)) {
    depth += bracket === '(' ? 1 : -1;
    if (depth === 0) return index === subexpression.length - 1 && !/`|""/.test(subexpression);
  }
  return false;
}

function readDollar(scanner: Scanner): string | Expression {
  const start = scanner.at;
  if (!scanner.take('$(')) return readVariable(scanner) ?? scanner.expect(/\$(?![{:])/y);
  const body = scanner.statements(')');
  if (endsWhereItSeems(scanner.text.slice(start, scanner.at))) return { kind: 'group', body };
  throw new Unclear('A $( ) inside a string holds brackets or quotes that may end it elsewhere');
}

function readExpanding(scanner: Scanner, closer: RegExp, plain: RegExp): Pieces {
  const pieces: Pieces = [];
  while (!scanner.take(closer)) {
    if (scanner.sees(/\$/y)) pieces.push(readDollar(scanner));
    else if (scanner.take('`')) pieces.push(ESCAPES[scanner.take(/./y) ?? ''] ?? scanner.fail());
    else pieces.push(scanner.take(plain) ?? scanner.expect('""').slice(1));
  }
  return pieces;
}

function readQuoted(scanner: Scanner): Pieces | undefined {
  if (scanner.take('"')) return readExpanding(scanner, /"(?!")/y, /[^"$`]+/y);
  const written = scanner.take(/'[^']*(?:''[^']*)*'(?!')/y);
  return written === undefined ? undefined : [written.slice(1, -1).replaceAll("''", "'")];
}

function readHereString(scanner: Scanner): Pieces | undefined {
  if (scanner.take(/@"[ \t]*\n/y)) return readExpanding(scanner, /\n"@|(?<=\n)"@/y, /[^\n$`]+|\n/y);
  if (!scanner.take(/@'[ \t]*\n/y)) return undefined;
  return [scanner.expect(/[^]*?(?<=\n)'@/y).replace(/\n?'@$/, '')];
}

export function readString(scanner: Scanner): Expression | undefined {
  const pieces = readQuoted(scanner) ?? readHereString(scanner);
  return pieces && { kind: 'text', pieces };
}

/** A command's name or argument that starts with no quote. Quotes and variables may follow within it. */
export function readBareWord(scanner: Scanner): Expression {
  if ([END_OF_WORD, OWN_TOKEN, AFTER_LABEL].some((pattern) => scanner.sees(pattern))) scanner.fail();
  const pieces: Pieces = [];
  while (!scanner.sees(END_OF_WORD)) {
    if (scanner.sees(/\$/y)) pieces.push(readDollar(scanner));
    else for (const piece of readQuoted(scanner) ?? [scanner.expect(BARE)]) pieces.push(piece);
  }
  return { kind: 'text', pieces, bare: true };
}
