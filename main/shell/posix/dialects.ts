import { forEachChild, type SyntaxNode } from 'unbash';
import type { ShellState } from '../analysis.ts';
import { syntaxOf } from '../glob.ts';
import type { Dialect } from './words.ts';

/** Whether a node, apart from its children, means in another shell what it means in bash. */
type Check = (node: SyntaxNode, quoted: boolean, state: ShellState) => boolean;

/** The text of a word without parts, or of a literal part. */
function literalOf(node: SyntaxNode): string | undefined {
  return node.type === 'Literal' || (node.type === 'Word' && !node.parts) ? node.text : undefined;
}

const sameInZsh: Check = (node, quoted, { options }) => {
  const literal = syntaxOf(literalOf(node) ?? '');
  if (/\$[=~^+]/.test(literal)) return false;
  if (!quoted && (/[()]/.test(literal) || (options.has('extendedglob') && /[#^]/.test(literal)))) return false;
  switch (node.type) {
    case 'Word':
    case 'HereDocBody':
    case 'DoubleQuoted': {
      // A subscript or a modifier may follow a variable without braces.
      const parts = node.parts ?? [];
      if (
        parts.some(
          ({ type }, index) => type === 'SimpleExpansion' && /^([[:]|\w*\[)/.test(parts[index + 1]?.text ?? ''),
        )
      )
        return false;
      if (node.type !== 'Word') return true;
      const unquoted = node.parts
        ? parts.map((part) => (/Quoted|^(Command|Parameter)/.test(part.type) ? '_' : part.text)).join('')
        : node.text;
      const special = [
        // Before a redirection, even after a space, `{name}` sets that variable.
        /^=.|\*\*\*|^\{\w+\}$/s,
        options.has('extendedglob') && /^(?=.*[*?[]).+~/s,
        options.has('globstarshort') && /\*\*[^/]/,
        (options.has('braceccl') || options.has('ignorebraces')) && /\{/,
        options.has('magicequalsubst') && /[=:]=/,
      ];
      if (options.has(`global alias ${node.text}`) || (options.has('rcquotes') && node.text.includes("''")))
        return false;
      return (
        !/^(''|"")+=/.test(node.text) &&
        !/[{,]=/.test(unquoted) &&
        !special.some((pattern) => pattern && pattern.test(syntaxOf(unquoted)))
      );
    }
    case 'ParameterExpansion':
      return /^\$\{(\w+|@)(:?-[\w./-]*)?\}$/.test(node.text);
    case 'Command':
      // Without a name, redirections run the program in NULLCMD or READNULLCMD.
      return node.name ? !node.name.text.startsWith('{') : node.redirects.length === 0;
    case 'Redirect':
      return !/^(!|\d*-\d*$)/.test(node.target?.text ?? '') || (node.operator === '>&' && node.target?.text === '-');
    case 'ExtendedGlob':
    case 'LocaleString':
    case 'Coproc':
      return false;
    default:
      return true;
  }
};

const sameInFish: Check = (node, quoted) => {
  const literal = literalOf(node);
  if (literal !== undefined)
    return quoted
      ? !/`|(^|[^\\])(\\\\)*\$/.test(literal)
      : /^(?![%^])([^\\{}[\]()$?`]|\\[ *()[\]{};|&<>$"'\\#])*$/.test(literal);
  switch (node.type) {
    case 'Script':
    case 'AndOr':
    case 'DoubleQuoted':
    case 'FileDescriptor':
      return true;
    case 'Statement':
      return !node.background;
    case 'Pipeline':
      return node.prefixes.length === 0 && !node.operators.includes('|&');
    case 'Command':
      return node.name !== undefined && node.prefix.length === 0;
    case 'Word':
      return !/[^/]\*\*|\*\*[^/]/.test(node.text) || !node.parts?.some(({ type }) => type === 'Glob');
    case 'SingleQuoted':
      return !/\\[\\']/.test(node.text);
    case 'Glob':
      return node.kind === 'star';
    case 'Redirect':
      return (
        ['>', '>>', '<', '&>', '&>>'].includes(node.operator) ||
        (node.operator === '>&' && /^[12]$/.test(node.target?.text ?? ''))
      );
    // fish has no such variable, so it only occurs where Belay has put it for the arguments of a function.
    case 'SimpleExpansion':
      return node.text === '$@';
    default:
      return false;
  }
};

const checks: Record<Dialect, Check | undefined> = { bash: undefined, zsh: sameInZsh, fish: sameInFish };

/** The first piece of a script that the dialect reads otherwise than bash does, if there is one. */
export function firstDifference(script: SyntaxNode, dialect: Dialect, state: ShellState): SyntaxNode | undefined {
  const check = checks[dialect];
  let found: SyntaxNode | undefined;
  const visit = (node: SyntaxNode, quoted: boolean): void => {
    if (found || !check) return;
    if (!check(node, quoted, state)) found = node;
    else forEachChild(node, (child) => visit(child, node.type === 'DoubleQuoted' || node.type === 'HereDocBody'));
  };
  visit(script, false);
  return found;
}
