import { words } from './options.ts';

const TOKEN =
  /[ \t]+|#[^\n]*|"(?:\\.|[^"\\\n])*"|[A-Za-z_]\w*|[\d.]+(?:[eE][-+]?\d+)?(?![\w.])|\|\||\+\+|--|[-\n{}()[\];,!~?:<>=+*/%^$&|]/y;
/** Awks differ on a slash between brackets, so a regular expression must have none. */
const REGEXP = /\/(?:\\.|\[(?!\^?\])(?:\[:[a-z]+:\]|\\[^/\n]|[^[\]\\/\n])*\]|[^[\\/\n])*\//y;

const UNSAFE = new Set(words('system getline extension ENVIRON ARGV ARGC PROCINFO SYMTAB FUNCTAB'));
const CONDITIONS = new Set(words('if while for switch'));
const BEFORE_REGEXP = new Set(['\n', ...words('{ } ( [ ; , ! ~ ? : = & || print printf')]);
/** After these one awk sees a division where another sees a regular expression. */
const KEYWORDS = new Set(
  words(`BEGIN END BEGINFILE ENDFILE break case continue default delete do else exit func function in length next
    nextfile print printf return if while for switch`),
);

export type AwkRisk = 'writes' | 'unclear';

/** Undefined if the program can only read its input and print. */
export function awkRisk(text: string): AwkRisk | undefined {
  /** For each open parenthesis, whether it holds the condition of a statement. */
  const open: boolean[] = [];
  let printingAt: number | undefined;
  let previous = '\n';
  let afterValue = false;

  for (let at = 0; at < text.length;) {
    const isRegexp: boolean = text[at] === '/' && BEFORE_REGEXP.has(previous);
    const pattern: RegExp = isRegexp ? REGEXP : TOKEN;
    pattern.lastIndex = at;
    const token: string | undefined = pattern.exec(text)?.[0];
    if (token === undefined || token === '|' || UNSAFE.has(token)) return 'unclear';
    at += token.length;
    if (/^[ \t#]/.test(token)) continue;
    if (token === '/' && (!afterValue || text[at] === '=')) return 'unclear';
    if (token === '>' && printingAt !== undefined && open.length <= printingAt) return 'writes';

    if (token === 'print' || token === 'printf') printingAt = open.length;
    // A line that ends in a comma or an operator goes on.
    const endsStatement = token === ';' || token === '}' || (token === '\n' && afterValue && open.length === 0);
    if (endsStatement) printingAt = undefined;
    if (token === '(') open.push(CONDITIONS.has(previous));
    afterValue = token === ')' ? open.pop() === false : /^[\w."\]]/.test(token) && !KEYWORDS.has(token);
    previous = token;
  }
  return undefined;
}
