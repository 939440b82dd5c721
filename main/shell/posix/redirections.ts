import type { Redirection } from 'unbash';
import type { Part } from '../analysis.ts';
import { isStream, locate } from '../part.ts';
import type { Access } from '../usage.ts';
import { expandWord, plainValue, type WordContext } from './words.ts';

export const UNKNOWN_VALUE = 'Uses a value that cannot be known beforehand';

/** Adds to a part the files that a redirection opens. */
export function addRedirection(part: Part, redirection: Redirection, context: WordContext): void {
  if (redirection.type === 'HereDoc') {
    const { body, closing, delimiter } = redirection;
    // Where it ends is then a matter on which parsers differ.
    if (
      !closing ||
      (!delimiter?.quoted && body.text.includes('\\\n')) ||
      !/^(['"\\]?)[\w.-]+['"]?$/.test(delimiter?.text ?? '')
    ) {
      Object.assign(part, { opaque: true, doubt: 'It is unclear where its here-document ends' });
    }
    if (body.parts?.some(({ type }) => type !== 'Literal')) part.doubt ??= UNKNOWN_VALUE;
    return;
  }
  const { operator, target, descriptor } = redirection;
  if (operator === '<<<') {
    if (!target || plainValue(target, context) === undefined) part.doubt ??= UNKNOWN_VALUE;
    return;
  }

  const { values = [], globs = [] } = target ? expandWord(target, context) : {};
  const path = values.length === 1 && globs.length === 0 ? values[0] : undefined;
  // bash closes the descriptor at the dash, and takes the rest for an argument.
  if (operator.endsWith('&') && /^-./s.test(target?.text ?? ''))
    Object.assign(part, { opaque: true, doubt: 'Its redirection hides an argument' });
  const reads = operator.startsWith('<');
  const from = descriptor?.type === 'FileDescriptor' ? descriptor.value : Number(!reads);
  const duplicates = operator.endsWith('&') && /^(\d+-?|-)$/.test(path ?? '');
  // With a file open for reading as an output, a write to /dev/stdout would reach that file.
  if (reads ? from !== 0 || operator === '<&' : from === 0 || (duplicates && !/^[12-]$/.test(path ?? ''))) {
    part.files.push({ access: 'write', path: undefined, redirected: true });
  }
  if (duplicates) return;
  if (/^\/dev\/(tcp|udp)\//.test(path ?? ''))
    Object.assign(part, { opaque: true, doubt: 'Opens a network connection' });
  const accesses: Access[] = operator === '<>' ? ['read', 'write'] : [reads ? 'read' : 'write'];
  for (const access of accesses) {
    for (const match of globs.flatMap(({ matches }) => matches))
      part.files.push({ access, path: locate(match, context.cwd), redirected: true });
    if (!isStream(access, path)) part.files.push({ access, path: locate(path, context.cwd), redirected: true });
  }
}
