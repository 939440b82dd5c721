import { z } from 'zod';
import { replaceOnce } from '../../workspace/replace.ts';
import { defineTool } from '../tool.ts';
import { editing } from './editing.ts';
import { pathInput, targetOf } from './files.ts';

export const replacementInput = { filePath: pathInput, oldString: z.string(), newString: z.string() };

export const replaceStringInFile = defineTool({
  name: 'replace_string_in_file',
  references: ['edit/editFiles'],
  description:
    'Replace one piece of text in a file. oldString must match exactly, white space included, and in one place only.',
  readOnly: false,
  input: replacementInput,
  prepare: ({ filePath, oldString, newString }, context) => {
    const target = targetOf(filePath, context);
    return editing('edit', target, context, (current) => {
      if (!current) throw new Error(`${target.shown} does not exist. Use create_file to make it.`);
      return replaceOnce(current.text, oldString, newString);
    });
  },
});
