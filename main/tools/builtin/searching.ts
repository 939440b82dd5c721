import { existsSync } from 'node:fs';
import picomatch from 'picomatch';
import { z } from 'zod';
import type { CallLabel } from '../../../preload/contract/chat.ts';
import { counted } from '../../../preload/contract/text.ts';
import { absolutePath, contains, pathWithin } from '../../workspace/paths.ts';
import { type Found, type SearchOptions, type SearchScope, searchScope } from '../../workspace/search.ts';
import type { PreparedCall, ToolContext } from '../tool.ts';
import { targetOf } from './files.ts';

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
  /** Added when nothing is found. */
  advice?: string;
  find: (scope: SearchScope, options: SearchOptions) => Promise<Found<string>>;
}

/** `*.ts,*.txt` is a list, but a comma in braces, or in the name of a workspace file, is not. */
function scopesOf(pattern: string | undefined, root: string): SearchScope[] {
  const literal = absolutePath(pattern ?? '.', root);
  const isList = pattern?.includes(',') && !(contains(root, literal) && existsSync(literal));
  const patterns = isList ? pattern?.split(/,(?![^{]*\})/).flatMap((part) => part.trim() || []) : undefined;
  return (patterns ?? [pattern]).map((part) => searchScope(part, root));
}

/** What file_search and grep_search have in common. */
export function searching(search: Search, context: ToolContext): PreparedCall {
  const { label, pattern, maxResults = DEFAULT_RESULTS, includeIgnoredFiles = false, noun, advice, find } = search;
  const root = context.root ?? absolutePath('.', null);
  const listed = scopesOf(pattern, root);
  // A pattern that starts with `!` narrows what the others find.
  const narrowing = listed.flatMap(({ glob }) => (glob?.startsWith('!') ? [picomatch(glob, { dot: true })] : []));
  const wanted = listed.filter(({ glob }) => !glob?.startsWith('!'));
  const scopes = wanted.length > 0 ? wanted : [{ base: root }];
  const bases = [...new Set(scopes.map(({ base }) => base))];
  return {
    effects: bases.map((path) => ({ kind: 'read', path })),
    label,
    question: 'Search here?',
    preview: () => ({ kind: 'file', path: bases.map((base) => targetOf(base, context).shown).join(', ') }),
    run: async ({ signal }) => {
      const limit = Math.min(maxResults, MAX_RESULTS);
      const found: Found<string> = { items: [], more: false };
      for (const scope of scopes) {
        const isSecret = context.concealer(scope.base);
        const conceal = (path: string): boolean =>
          narrowing.some((keeps) => !keeps(pathWithin(root, path) ?? path)) || isSecret(path);
        const { items, more } = await find(scope, { limit, includeIgnored: includeIgnoredFiles, conceal, signal });
        const all = [...new Set([...found.items, ...items])];
        [found.items, found.more] = [all.slice(0, limit), more || all.length > limit];
        if (found.more) break;
      }
      let length = 0;
      const lines = found.items.filter((line) => (length += line.length) <= MAX_CHARACTERS);
      const more = found.more || lines.length < found.items.length;
      const note = `${counted(lines.length, ...noun)}${more ? ', and more' : ''}`;
      if (more) lines.push(`[There are more ${noun[1]}. Narrow the search.]`);
      const leftOut = includeIgnoredFiles ? 'Secret files' : 'Ignored and secret files';
      const nothing = `No ${noun[1]}. ${leftOut} are left out.${advice ? ` ${advice}` : ''}`;
      return { text: lines.join('\n') || nothing, summary: { note } };
    },
  };
}
