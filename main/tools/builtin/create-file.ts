import { z } from 'zod';
import { matchLineEnds } from '../../workspace/replace.ts';
import { defineTool } from '../tool.ts';
import { editing } from './editing.ts';
import { pathInput, targetOf } from './files.ts';

export const createFile = defineTool({
  name: 'create_file',
  references: ['edit/createFile'],
  description: 'Create a file, with its folders. It replaces an existing file only if you have read that one.',
  readOnly: false,
  input: { filePath: pathInput, content: z.string() },
  prepare: ({ filePath, content }, context) => {
    const target = targetOf(filePath, context);
    return editing('create', target, context, (current) => {
      if (current?.text && !current.wasRead) {
        throw new Error(`${target.shown} already exists. Read it first, or change it with replace_string_in_file.`);
      }
      return matchLineEnds(content, current?.text ?? '');
    });
  },
});
