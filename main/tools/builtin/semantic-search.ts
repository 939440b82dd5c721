import { z } from 'zod';
import { counted } from '../../../preload/contract/text.ts';
import type { Progress } from '../../workspace/codebase/searcher.ts';
import { formatSnippets } from '../../workspace/codebase/snippets.ts';
import type { ExternalRun } from '../external.ts';
import { defineTool, type ToolContext, type ToolResult } from '../tool.ts';

const NOTHING = 'Nothing fits. Try other words. Ignored, secret, binary, minified and very large files are left out.';

interface Search {
  root: string;
  query: string;
  conceal: (path: string) => boolean;
  /** The text if nothing fits. */
  nothing: string;
}

export async function searchByQuestion(
  { codebase }: ToolContext,
  { root, query, conceal, nothing }: Search,
  { signal, onStatus }: Pick<ExternalRun, 'signal' | 'onStatus'>,
): Promise<ToolResult> {
  const onProgress = ({ indexed, total }: Progress): void =>
    onStatus({ message: `Indexing ${counted(total, 'file')}`, fraction: indexed / total });
  const { snippets } = await codebase.ask(root, query, { conceal, signal, onProgress });
  const note = counted(new Set(snippets.map(({ path }) => path)).size, 'file');
  return { text: formatSnippets(snippets) || nothing, summary: { note } };
}

export const semanticSearch = defineTool({
  name: 'semantic_search',
  references: ['search/codebase'],
  description: 'Find the code in the workspace that best fits a question or keywords. Returns ranked snippets.',
  readOnly: true,
  input: { query: z.string().min(1).max(10_000) },
  prepare: ({ query }, context) => {
    const { root } = context;
    if (root === null) throw new Error('No folder is open, so there is no code base to search.');
    return {
      effects: [{ kind: 'read', path: root }],
      label: { action: 'search', subject: query },
      question: 'Search here?',
      preview: () => ({ kind: 'file', path: root }),
      run: ({ signal, serve }) =>
        serve({ id: 'belay', name: 'Belay' }, ({ onStatus }) =>
          searchByQuestion(
            context,
            { root, query, conceal: context.concealer(root), nothing: NOTHING },
            { signal, onStatus },
          ),
        ),
    };
  },
});
