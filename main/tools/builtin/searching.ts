import { z } from 'zod';
import type { CallLabel } from '../../../preload/contract/chat.ts';
import { counted } from '../../../preload/contract/text.ts';
import { absolutePath } from '../../workspace/paths.ts';
import { type Found, type SearchOptions, type SearchScope, searchScope } from '../../workspace/search.ts';
import type { PreparedCall, ToolContext } from '../tool.ts';
import { reading, targetOf } from './files.ts';

const DEFAULT_RESULTS = 100;
const MAX_RESULTS = 1000;
const MAX_CHARACTERS = 50_000;

export const searchInput = {
  maxResults: z.int().min(1).optional(),
  includeIgnoredFiles: z.boolean().optional(),
};

interface Search {
  label: CallLabel;
  pattern: string | undefined;
  maxResults?: number;
  includeIgnoredFiles?: boolean;
  noun: [one: string, many: string];
  find: (scope: SearchScope, options: SearchOptions) => Promise<Found<string>>;
}

/** What file_search and grep_search have in common. */
export function searching(search: Search, context: ToolContext): PreparedCall {
  const { label, pattern, maxResults = DEFAULT_RESULTS, includeIgnoredFiles = false, noun, find } = search;
  const scope = searchScope(pattern, context.root ?? absolutePath('.', null));
  return {
    ...reading(targetOf(scope.base, context), 'Search here?', label),
    run: async ({ signal }) => {
      const options = {
        limit: Math.min(maxResults, MAX_RESULTS),
        includeIgnored: includeIgnoredFiles,
        conceal: context.concealer(scope.base),
        signal,
      };
      const found = await find(scope, options);
      let length = 0;
      const lines = found.items.filter((line) => (length += line.length) <= MAX_CHARACTERS);
      const more = found.more || lines.length < found.items.length;
      const note = `${counted(lines.length, ...noun)}${more ? ', and more' : ''}`;
      if (more) lines.push(`[There are more ${noun[1]}. Narrow the search.]`);
      const leftOut = includeIgnoredFiles ? 'Secret files' : 'Ignored and secret files';
      return { text: lines.join('\n') || `No ${noun[1]}. ${leftOut} are left out.`, summary: { note } };
    },
  };
}
