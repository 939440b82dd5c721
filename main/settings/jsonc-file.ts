import { mkdirSync, readFileSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { applyEdits, modify, type Node, type ParseError, parseTree, printParseErrorCode } from 'jsonc-parser';
import { messageOf } from '../../preload/contract/errors.ts';

const MAX_BYTES = 8 * 1024 * 1024;

export interface JsoncFile {
  text: string;
  /** The top-level object. After a syntax error it holds what could still be understood. */
  root?: Node;
  error?: { line: number; message: string };
}

export function lineAt(text: string, offset: number): number {
  return text.slice(0, offset).split(/\r\n?|\n/).length;
}

/** Reads a JSON file with comments. A missing or empty one is no error. */
export function readJsonc(path: string): JsoncFile {
  try {
    const stats = statSync(path, { throwIfNoEntry: false });
    if (!stats) return { text: '' };
    if (!stats.isFile() || stats.size > MAX_BYTES) throw new Error('it must be a file of at most 8 MB');
    return parseJsonc(legacyHookDecode(readFileSync(path)));
  } catch (error) {
    return { text: '', error: { line: 1, message: `It cannot be read: ${messageOf(error)}` } };
  }
}

function parseJsonc(text: string): JsoncFile {
  const errors: ParseError[] = [];
  const root = parseTree(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  if (root && root.type !== 'object') {
    return { text, error: { line: lineAt(text, root.offset), message: 'The file must hold one object, in { }' } };
  }
  const [first] = errors;
  if (!first) return { text, root };
  const message = printParseErrorCode(first.error).replace(/\B[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`);
  return { text, root, error: { line: lineAt(text, first.offset), message } };
}

/** Sets values and keeps everything else, comments included. Refuses a file that it cannot parse. */
export async function editJsonc(path: string, changes: [keys: string[], value: unknown][]): Promise<void> {
  const { default: writeFileAtomic } = await import('write-file-atomic');
  const { text, error } = readJsonc(path);
  if (error) throw new Error(`${path}, line ${error.line}: ${error.message}. Mend it first; nothing was changed.`);
  const indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';
  const formattingOptions = { insertSpaces: !indent.startsWith('\t'), tabSize: indent.length };
  let edited = text.trim() ? text : '{}\n';
  for (const [keys, value] of changes) edited = applyEdits(edited, modify(edited, keys, value, { formattingOptions }));
  mkdirSync(dirname(path), { recursive: true });
  writeFileAtomic.sync(path, edited);
}
