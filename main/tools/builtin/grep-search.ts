import { z } from 'zod';
import { displayPath } from '../../workspace/paths.ts';
import { findText } from '../../workspace/search.ts';
import { defineTool } from '../tool.ts';
import { searching, searchInput } from './searching.ts';

export const grepSearch = defineTool({
  name: 'grep_search',
  references: ['search/textSearch'],
  description: 'Find lines in files, as path:line: text. Case is ignored unless the query has a capital letter.',
  readOnly: true,
  input: {
    query: z.string().min(1).max(10_000),
    isRegexp: z.boolean().optional(),
    includePattern: z.string().max(10_000).optional().describe('A glob, folder or file to search in'),
    ...searchInput,
  },
  prepare: ({ query, isRegexp = false, includePattern, ...limits }, context) =>
    searching(
      {
        ...limits,
        label: { action: 'search', subject: query },
        pattern: includePattern,
        noun: ['match', 'matches'],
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
