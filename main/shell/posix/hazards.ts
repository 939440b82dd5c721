import type { SyntaxNode } from 'unbash';

const NUMBERS_ONLY = /^[\d\s+\-*/%()<>=!&|^~?:,]*$/;
const ARITHMETIC = 'Arithmetic on a variable can run commands that the variable holds';
const COMPARISONS = ['-eq', '-ne', '-lt', '-le', '-gt', '-ge'];

const arithmetic = (...texts: (string | undefined)[]): string | undefined =>
  texts.every((text) => NUMBERS_ONLY.test(text ?? '')) ? undefined : ARITHMETIC;

/** Why a piece of syntax can run or change something that no command of the line names. */
export function hazardOf(node: SyntaxNode): string | undefined {
  switch (node.type) {
    case 'ArithmeticExpansion':
      return arithmetic(node.text.slice(2, -1));
    case 'ArithmeticCommand':
      return arithmetic(node.body);
    case 'ArithmeticFor':
      return ARITHMETIC;
    case 'Assignment':
      return arithmetic(node.index?.text);
    case 'ArrayValue':
      return node.elements.some(({ text }) => text.startsWith('[')) ? ARITHMETIC : undefined;
    case 'TestBinary':
      return COMPARISONS.includes(node.operator) ? arithmetic(node.left.text, node.right.text) : undefined;
    case 'TestUnary':
      return ['-v', '-R'].includes(node.operator) && !/^\w+$/.test(node.operand.text) ? ARITHMETIC : undefined;
    case 'ParameterExpansion': {
      const { prefix, index, operation, text } = node;
      const understood =
        !operation ||
        ['Remove', 'Replace', 'CaseModification', 'Slice'].includes(operation.type) ||
        /^:?[-+?]$/.test(operation.operator);
      // Quotes inside such an expansion hide a substitution in some places and not in others.
      if (prefix === '!' || !understood || /[`(]/.test(text)) return 'This expansion can run commands or set variables';
      const slice = operation?.type === 'Slice' ? [operation.offset.text, operation.length?.text] : [];
      return arithmetic(index?.text.replace(/^[@*]$/, ''), ...slice);
    }
    case 'CommandExpansion':
      return node.text.startsWith('${') ? 'This substitution can change the shell itself' : undefined;
    case 'FileDescriptor':
      return node.end - node.pos > 1 ? 'Some shells take this number for an argument' : undefined;
    case 'Command': {
      const starts = new Set(node.redirects.filter(({ operator }) => operator.startsWith('&')).map(({ pos }) => pos));
      const isJoined = node.args.some(({ text, end }) => starts.has(end) && /^\d+$/.test(text));
      return isJoined ? 'Some shells take the number before &> for a part of it' : undefined;
    }
    case 'FileDescriptorVariable':
      return 'Sets a variable and leaves a file open';
    case 'Function':
      return 'Defines a function, which changes what later commands do';
    case 'Coproc':
    case 'Select':
      return 'Sets variables, and waits in the shell';
    default:
      return undefined;
  }
}

/** Whether setting a loop's variable leaves later commands as they are. Names that programs and shells read do not. */
export function isOrdinaryVariable(name: string): boolean {
  return (
    /^[a-z]\w*$/.test(name) &&
    !/(path|_proxy|_functions|_resume)$|^(npm|yarn|fish|zle|zsh|dis|git)_|^(prompt|psvar|watch|argv|status|histchars|fignore|dirstack|commands|aliases|galiases|saliases|functions|options|nameddirs|signals)$/i.test(
      name,
    )
  );
}
