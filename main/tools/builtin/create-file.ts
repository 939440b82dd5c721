import { z } from 'zod';
import { matchLineEnds } from '../../workspace/replace.ts';
import { defineTool } from '../tool.ts';
import { editing } from './editing.ts';
import { pathInput, targetOf } from './files.ts';

export const createFile = defineTool({
  name: 'create_file',
  references: ['edit/createFile'],
  description: 'Create a file, with its folders. It replaces an existing file only if you have read all of it.',
  readOnly: false,
  input: { filePath: pathInput, content: z.string() },
  prepare: ({ filePath, content }, context) => {
    if (/[\\/]$/.test(filePath)) {
      throw new Error(`${filePath} names a folder. Give the path of a file; its folders are made with it.`);
    }
    const target = targetOf(filePath, context);
    return editing('create', target, context, (current) => {
      if (current?.text && !current.known) {
        throw new Error(
          `${target.shown} already exists, and you have not seen all of it. Read it all first, or change it with replace_string_in_file.`,
        );
      }
      return matchLineEnds(content, current?.text ?? '');
    });
  },
});
