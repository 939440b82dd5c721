import { z } from 'zod';
import type { LineSpan } from '../../../preload/contract/chat.ts';
import { counted } from '../../../preload/contract/text.ts';
import { MAX_IMAGE_BYTES, readImage } from '../../workspace/image-file.ts';
import { realPath } from '../../workspace/paths.ts';
import { describeSize, readLines } from '../../workspace/text-file.ts';
import { defineTool, type ToolResult } from '../tool.ts';
import { pathInput, reading, targetOf } from './files.ts';

const MAX_LINES = 2000;
const MAX_CHARACTERS = 50_000;
const MAX_LINE_LENGTH = 4000;
const UNDECODABLE =
  '[This file is not valid UTF-8; it may be Latin-1. \uFFFD stands for bytes that could not be read. It cannot be edited.]';

async function describeBinary(path: string, shown: string, size: string): Promise<ToolResult> {
  const image = await readImage(path);
  if (!image)
    return {
      text: `${shown} is a binary file of ${size}, with no text to show.`,
      summary: { note: `binary, ${size}` },
    };
  const text = `${shown} is an image of ${size}`;
  if (image !== 'too large') return { text: `${text}.`, images: [image], summary: { note: `image, ${size}` } };
  return {
    text: `${text}, which is too large to show you. The limit is ${describeSize(MAX_IMAGE_BYTES)}; read a smaller copy.`,
    summary: { note: `image too large, ${size}` },
  };
}

export const readFile = defineTool({
  name: 'read_file',
  references: ['read/readFile', 'search/readFile'],
  description: `Read a text file, a range of its lines, or an image. Long files come in parts of up to ${MAX_LINES} lines.`,
  readOnly: true,
  input: {
    filePath: pathInput,
    startLine: z.int().min(0).optional().describe('First line, counted from 1'),
    endLine: z.int().optional().describe('Last line, included'),
  },
  prepare: ({ filePath, startLine, endLine }, context) => {
    const target = targetOf(filePath, context);
    const first = startLine || 1;
    // Models write 0 or -1 for "to the end".
    const asked = endLine && endLine > 0 ? endLine : Infinity;
    if (asked < first) throw new Error(`endLine (${asked}) is before startLine (${first}).`);
    return {
      ...reading(target, 'Read this file?', {
        action: 'read',
        subject: target.shown,
        file: { path: target.path, line: startLine || undefined },
      }),
      run: async ({ signal }): Promise<ToolResult> => {
        const path = realPath(target.path);
        const range = {
          first,
          last: Math.min(asked, first + MAX_LINES - 1),
          maxCharacters: MAX_CHARACTERS,
          maxLineLength: MAX_LINE_LENGTH,
        };
        const excerpt = await readLines(path, range, signal);
        const size = describeSize(excerpt.size);
        if (excerpt.binary) return describeBinary(path, target.shown, size);

        const { lines, shortened, undecodable, total, hash } = excerpt;
        const last = first + lines.length - 1;
        const gaps: LineSpan[] = [
          [1, first - 1],
          ...shortened.map((line): LineSpan => [line, line]),
          [last + 1, total ?? 0],
        ];
        const seen = hash ? [{ path, hash, unseen: gaps.filter(([from, to]) => from <= to) }] : undefined;
        if (total === 0) return { text: `${target.shown} is empty.`, summary: { note: 'empty' }, seen };
        if (lines.length === 0) throw new Error(`${target.shown} has only ${counted(total ?? 0, 'line')}.`);
        const text = lines.join('\n') + (undecodable ? `\n\n${UNDECODABLE}` : '');
        if (first === 1 && last === total) return { text, summary: { note: counted(total, 'line') }, seen };
        const rest = last < Math.min(asked, total ?? Infinity) ? ` Read on with startLine ${last + 1}.` : '';
        return {
          text: `${text}\n\n[Lines ${first} to ${last} of ${total ?? `a file of ${size}`}.${rest}]`,
          summary: { note: `lines ${first} to ${last}` },
          seen,
        };
      },
    };
  },
});
