import { extname } from 'node:path';
import type * as vscode from 'vscode';
import { Position, Range } from './geometry.ts';

/** Where a language's id is not its files' extension. */
const LANGUAGES: Record<string, string> = {
  '': 'plaintext',
  txt: 'plaintext',
  js: 'javascript',
  mjs: 'javascript',
  cjs: 'javascript',
  jsx: 'javascriptreact',
  ts: 'typescript',
  tsx: 'typescriptreact',
  py: 'python',
  md: 'markdown',
  rs: 'rust',
  rb: 'ruby',
  cs: 'csharp',
  sh: 'shellscript',
  yml: 'yaml',
};

/** A file's text as it was when it was opened. */
export function documentOf(uri: vscode.Uri, text: string, language?: string): vscode.TextDocument {
  const lines = text.split(/\r\n?|\n/);
  const starts = [0, ...[...text.matchAll(/\r\n?|\n/g)].map((match) => match.index + match[0].length)];
  const extension = extname(uri.path).slice(1).toLowerCase();

  const validatePosition = ({ line, character }: vscode.Position): Position => {
    const last = Math.min(line, lines.length - 1);
    return new Position(last, Math.min(line > last ? Infinity : character, lines[last]?.length ?? 0));
  };
  const offsetAt = (position: vscode.Position): number => {
    const { line, character } = validatePosition(position);
    return (starts[line] ?? 0) + character;
  };
  const positionAt = (offset: number): Position => {
    let line = 0;
    for (let step = 2 ** Math.ceil(Math.log2(starts.length)); step >= 1; step /= 2)
      if ((starts[line + step] ?? Infinity) <= offset) line += step;
    return validatePosition(new Position(line, Math.max(0, offset - (starts[line] ?? 0))));
  };
  return {
    uri,
    fileName: uri.fsPath,
    isUntitled: uri.scheme === 'untitled',
    languageId: language ?? LANGUAGES[extension] ?? extension,
    encoding: 'utf8',
    version: 1,
    isDirty: false,
    isClosed: false,
    eol: text.includes('\r\n') ? 2 : 1,
    lineCount: lines.length,
    save: async () => true,
    getText: (range) => (range ? text.slice(offsetAt(range.start), offsetAt(range.end)) : text),
    lineAt: (place: number | vscode.Position) => {
      const lineNumber = typeof place === 'number' ? place : place.line;
      const line = lines[lineNumber];
      if (line === undefined) throw new Error('Illegal value for `line`');
      const range = new Range(lineNumber, 0, lineNumber, line.length);
      return {
        lineNumber,
        text: line,
        range,
        rangeIncludingLineBreak: lineNumber + 1 < lines.length ? new Range(lineNumber, 0, lineNumber + 1, 0) : range,
        firstNonWhitespaceCharacterIndex: line.length - line.trimStart().length,
        isEmptyOrWhitespace: line.trim() === '',
      };
    },
    offsetAt,
    positionAt,
    validatePosition,
    validateRange: ({ start, end }) => new Range(validatePosition(start), validatePosition(end)),
    getWordRangeAtPosition: ({ line, character }, pattern = /[\p{L}\p{N}_]+/u) => {
      const words = (lines[line] ?? '').matchAll(new RegExp(pattern, `${pattern.flags.replace('g', '')}g`));
      const word = words.find((match) => match.index <= character && character <= match.index + match[0].length);
      return word && new Range(line, word.index, line, word.index + word[0].length);
    },
  };
}
