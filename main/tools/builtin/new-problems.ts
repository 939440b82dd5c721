import { counted } from '../../../preload/contract/text.ts';
import { watchEdit } from '../../workspace/language/edits.ts';
import { configuredServers, serverChooser } from '../../workspace/language/known-servers.ts';
import { describeProblems } from '../../workspace/language/reports.ts';
import { contains, realPath } from '../../workspace/paths.ts';
import type { ToolContext, ToolResult } from '../tool.ts';

const MAX_NEW_PROBLEMS = 20;

/**
 * Runs a write, and adds the problems that it introduced to its result. It asks only servers that are running already.
 * Time passes before `write` is called, so that is where the files must be read and checked.
 */
export async function withNewProblems(
  context: ToolContext,
  paths: readonly string[],
  signal: AbortSignal,
  write: () => Promise<ToolResult>,
): Promise<ToolResult> {
  const { root, languageServers } = context;
  if (root === null || !languageServers.anyRunning(root)) return write();
  const conceal = context.concealer(root);
  const serverOf = serverChooser(root, configuredServers(context.settings()));
  const files = paths.map((path) => realPath(path)).filter((path) => contains(root, path) && !conceal(path));
  const watches = await Promise.all(
    [...Map.groupBy(files, serverOf)].flatMap(([spec, own]) => {
      const session = spec && languageServers.running(root, spec);
      return session ? [watchEdit(session, own, conceal, signal)] : [];
    }),
  );
  signal.throwIfAborted();
  const result = await write();

  const reports = await Promise.all(watches.map((report) => report()));
  const problems = reports.flatMap((report) => report.problems);
  const note = problems.length > 0 ? counted(problems.length, 'new problem') : undefined;
  const lines = [
    result.text,
    ...(note ? [`${note}:`, ...describeProblems(problems, root, MAX_NEW_PROBLEMS)] : []),
    ...reports.flatMap(({ gap }) => (gap && !signal.aborted ? [`New problems may have gone unseen: ${gap}`] : [])),
  ];
  return { ...result, text: lines.join('\n'), summary: { ...result.summary, ...(note && { note }) } };
}
