import { existsSync, statSync } from 'node:fs';
import { join, sep } from 'node:path';
import { z } from 'zod';
import { messageOf } from '../../../preload/contract/errors.ts';
import type { UrlEffect } from '../../../preload/contract/permissions.ts';
import { webUrl } from '../../approvals/addresses.ts';
import { placeIn, repositoryUrl } from '../../web/repository-address.ts';
import type { KeptClone } from '../../web/web.ts';
import { contains, realPath } from '../../workspace/paths.ts';
import type { ExternalRun } from '../external.ts';
import { defineTool, type AllowedRun, type ToolContext, type ToolResult } from '../tool.ts';
import { listDir } from './list-dir.ts';
import { readFile } from './read-file.ts';
import { searchByQuestion } from './semantic-search.ts';
import { IS_DATA, responsesOf, urlEffect, visitAll } from './visiting.ts';

const NOTHING = 'Nothing fits. Try other words, or list a path.';

type Job = AllowedRun & Pick<ExternalRun, 'onStatus'>;

/** The model is never told where the clone is, so its files reach it only through this tool and its review. */
async function read(
  clone: string,
  { path, startLine }: { path: string; startLine?: number },
  context: ToolContext,
  run: AllowedRun,
): Promise<ToolResult> {
  const root = realPath(clone);
  const target = join(root, path);
  if (!contains(root, target) || !existsSync(target) || !contains(root, realPath(target)))
    throw new Error(`The repository has no ${path}.`);
  const inside = { ...context, root };
  const prepared = statSync(target).isDirectory()
    ? listDir.prepare({ path: target }, inside)
    : readFile.prepare({ filePath: target, startLine }, inside);
  const { text, images, summary } = await prepared.run(run).catch((error: unknown) => {
    throw new Error(messageOf(error).replaceAll(root + sep, ''), { cause: error });
  });
  return { text, images, summary };
}

export const githubRepo = defineTool({
  name: 'github_repo',
  references: ['web/githubRepo'],
  description: 'Search a public repository (owner/name or git URL) by query, or read a file or folder of it by path.',
  readOnly: true,
  input: {
    repo: z.string().min(1).max(2000),
    query: z.string().max(10_000).optional(),
    path: z.string().max(4000).optional(),
    startLine: z.int().min(0).optional(),
  },
  prepare: ({ repo, query, path, startLine }, context) => {
    const { web } = context;
    const { ref, path: linked } = placeIn(repo);
    // Git sends the branch's name to the server, so the gate and the card get it as part of the address.
    const withRef = (address: string): string => (ref ? `${address}?ref=${encodeURIComponent(ref)}` : address);
    const url = webUrl(withRef(repositoryUrl(repo))).href;
    const known = web.clones.get(url);
    const kept = known && existsSync(known.clone.root) ? known : undefined;
    let responses: UrlEffect[] = [];

    const obtain = async (job: Job): Promise<KeptClone> => {
      const options = { ref, signal: job.signal, onProgress: (message: string): void => job.onStatus({ message }) };
      const [visit] = await visitAll<KeptClone['clone']>([url], job, web.network, async (address, addresses) => {
        const opened = await web.repositories.open(address.replace(/\?.*/, ''), { ...options, addresses });
        return opened.type === 'redirect' ? { ...opened, to: withRef(opened.to) } : opened;
      });
      if (visit) responses = responsesOf(visit);
      if (!visit?.value) throw new Error(visit?.failure);
      return { source: visit.source, clone: visit.value };
    };

    return {
      effects: [{ ...urlEffect('request', { subject: url }), kept: kept && true }],
      responseEffects: () => responses,
      label: { action: 'consult', subject: url },
      question: 'Download this repository?',
      explanation: 'Belay copies its latest files to search and read them. Nothing in them runs.',
      preview: () => ({ kind: 'urls', urls: [{ url }] }),
      run: (run) =>
        run.serve({ id: 'belay', name: 'Belay' }, async ({ onStatus }) => {
          const job = { ...run, onStatus };
          const { source, clone } = kept ?? (await obtain(job));
          web.clones.set(url, { source, clone });
          responses = [urlEffect('response', source)];
          const result =
            query && !path
              ? await searchByQuestion(
                  context,
                  { root: clone.root, query, conceal: () => false, nothing: NOTHING },
                  job,
                )
              : await read(clone.root, { path: path || linked || '.', startLine }, context, run);
          const head = [`${source.subject} at ${clone.commit.slice(0, 12)}`, ...clone.notes.map((note) => `[${note}]`)];
          return { ...result, text: [IS_DATA, head.join('\n'), result.text].join('\n\n') };
        }),
    };
  },
});
