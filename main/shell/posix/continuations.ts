import { forEachChild, type SyntaxNode } from 'unbash';

const JOINS_TEXT = /(?<=[^ \t\n])(?:\\\n)+(?=[^ \t\n])/g;

/** Where a backslash is plain text. Text between backticks has places of its own. */
function literalSpans(node: SyntaxNode, found: SyntaxNode[] = []): SyntaxNode[] {
  if (node.type === 'SingleQuoted') found.push(node);
  else if (node.type === 'HereDoc' && node.delimiter?.quoted) found.push(node.body);
  else if (node.type !== 'Script' || node.source === undefined)
    forEachChild(node, (child) => void literalSpans(child, found));
  return found;
}

/**
 * Whether a backslash ends the text, or a line in the middle of a word. Shells join the lines before they look for a
 * variable's name or an operator, and the parser does not.
 */
export function hasUnclearContinuation(source: string, script: SyntaxNode): boolean {
  if (source.trimEnd().endsWith('\\')) return true;
  const joints = [...source.matchAll(JOINS_TEXT)];
  const spans = joints.length > 0 ? literalSpans(script) : [];
  return joints.some(({ index }) => !spans.some(({ pos, end }) => pos <= index && index < end));
}
