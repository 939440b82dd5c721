import { z } from 'zod';
import { displayPath } from '../../workspace/paths.ts';
import { findText } from '../../workspace/search.ts';
import { defineTool } from '../tool.ts';
import { searching, searchInput } from './searching.ts';

const LOOKS_LIKE_REGEXP = /\\[bdsw.(]|\.[*+]|\w\|\w|\[\^?\w-\w|^\^|.\$$/i;
const LITERAL = 'The query was taken literally. If it is a regular expression, set isRegexp to true.';

export const grepSearch = defineTool({
  name: 'grep_search',
  references: ['search/textSearch'],
  description: 'Find lines in files, as path:line: text. Case is ignored unless the query has a capital letter.',
  readOnly: true,
  input: {
    query: z.string().min(1).max(10_000),
    isRegexp: z.boolean().optional(),
    includePattern: z
      .string()
      .max(10_000)
      .optional()
      .describe('Globs, folders or files to search in, separated by commas'),
    ...searchInput,
  },
  prepare: ({ query, isRegexp = false, includePattern, ...limits }, context) =>
    searching(
      {
        ...limits,
        label: { action: 'search', subject: query },
        pattern: includePattern,
        noun: ['match', 'matches'],
        advice: !isRegexp && LOOKS_LIKE_REGEXP.test(query) ? LITERAL : undefined,
        find: async (scope, options) => {
          const { items, more } = await findText(scope, { text: query, isRegexp }, options);
          return {
            items: items.map(({ path, line, text }) => `${displayPath(path, context.root)}:${line}: ${text}`),
            more,
          };
        },
      },
      context,
    ),
});
