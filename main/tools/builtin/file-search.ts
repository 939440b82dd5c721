import { displayPath } from '../../workspace/paths.ts';
import { findFiles } from '../../workspace/search.ts';
import { defineTool } from '../tool.ts';
import { pathInput } from './files.ts';
import { searching, searchInput } from './searching.ts';

/** A glob for the names that hold these words, in either case. Undefined if they are a glob already. */
function namesHolding(words: string): string | undefined {
  if (/[*?[\]{}()!,\\]/.test(words)) return undefined;
  return `**/*${words.replace(/[a-z]/gi, (letter) => `[${letter.toLowerCase()}${letter.toUpperCase()}]`)}*`;
}

export const fileSearch = defineTool({
  name: 'file_search',
  references: ['search/fileSearch'],
  description:
    'Find files by a glob, such as src/**/*.ts, or by part of a name. A glob without a slash matches at any depth.',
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
          const exact = await findFiles(scope, options);
          const glob = exact.items.length === 0 && scope.glob && namesHolding(query);
          const { items, more } = glob ? await findFiles({ ...scope, glob }, options) : exact;
          return { items: items.map((path) => displayPath(path, context.root)), more };
        },
      },
      context,
    ),
});
