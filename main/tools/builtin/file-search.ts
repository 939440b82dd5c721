import { displayPath } from '../../workspace/paths.ts';
import { findFiles } from '../../workspace/search.ts';
import { defineTool } from '../tool.ts';
import { pathInput } from './files.ts';
import { searching, searchInput } from './searching.ts';

export const fileSearch = defineTool({
  name: 'file_search',
  references: ['search/fileSearch'],
  description: 'Find files by a glob, such as src/**/*.ts. A glob without a slash matches at any depth.',
  readOnly: true,
  input: { query: pathInput, ...searchInput },
  prepare: ({ query, ...limits }, context) =>
    searching(
      {
        ...limits,
        label: { action: 'find', subject: query },
        pattern: query,
        noun: ['file', 'files'],
        find: async (scope, options) => {
          const { items, more } = await findFiles(scope, options);
          return { items: items.map((path) => displayPath(path, context.root)), more };
        },
      },
      context,
    ),
});
