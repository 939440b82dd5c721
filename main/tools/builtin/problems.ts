import { counted } from '../../../preload/contract/text.ts';
import { blindSpotFinder } from '../../workspace/language/blind-spots.ts';
import { newestFirst } from '../../workspace/language/disk.ts';
import type { Launch } from '../../workspace/language/launch.ts';
import { type Check, checkFiles } from '../../workspace/language/problems.ts';
import { describeGaps, describeProblems, nameFiles } from '../../workspace/language/reports.ts';
import { defineTool, firstLine } from '../tool.ts';
import { consulting, pathsInput } from './consulting.ts';

const MAX_PROBLEMS = 100;
const TIME_LIMIT_MS = 120_000;

/** Takes back the clean results that mean nothing, and says what the others leave open. */
function withoutBlindSpots(check: Check, { spec, root }: Launch): Check & { caveats: string[] } {
  const spotsOf = blindSpotFinder(spec.blindSpots ?? [], root);
  const [checked, unchecked, caveats] = [new Map(check.checked), new Map(check.unchecked), new Set<string>()];
  for (const [path, problems] of check.checked) {
    const spots = spotsOf(path);
    const why = problems.length === 0 && spots.find(({ whole }) => whole)?.text;
    if (why) {
      checked.delete(path);
      unchecked.set(why, [...(unchecked.get(why) ?? []), path]);
    } else for (const { whole, text } of spots) if (!whole) caveats.add(text);
  }
  return { ...check, checked, unchecked, caveats: [...caveats] };
}

export const getErrors = defineTool({
  name: 'get_errors',
  references: ['read/problems'],
  description: 'Get compile and type errors from language servers, for some files or folders or the whole workspace.',
  readOnly: true,
  input: { filePaths: pathsInput },
  prepare: ({ filePaths }, context) =>
    consulting({ action: 'check', subject: filePaths?.join(', ') || 'the workspace' }, context, async (workspace) => {
      const { root, shows } = workspace;
      const wanted = await workspace.code(filePaths);
      return {
        files: await newestFirst(wanted.files),
        run: async (ask) => {
          const { answers, gaps } = await ask(async (session, files, job) =>
            withoutBlindSpots(await checkFiles(session, files, TIME_LIMIT_MS, job), session.launch),
          );
          const missed = [...wanted.gaps, ...gaps, ...answers.flatMap(({ unchecked }) => [...unchecked])];
          const doubts = answers.flatMap(({ doubt }) => doubt ?? []);
          const missing = [...describeGaps('checked', missed, root), ...doubts];
          const files = answers.flatMap(({ checked }) => [...checked.keys()]).toSorted();
          if (files.length === 0) {
            const text = missing.join('\n') || 'Nothing was checked: there is no code here that is not ignored.';
            return { status: 'error', text, summary: { note: firstLine(missed[0]?.[0] ?? text) } };
          }

          const problems = answers
            .flatMap(({ checked, ofProject }) => [...ofProject, ...[...checked.values()].flat()])
            .filter(({ path }) => shows(path));
          const none = doubts.length > 0 ? 'Nothing reported so far' : 'No problems';
          const found = `${problems.length > 0 ? counted(problems.length, 'problem') : none} in ${counted(files.length, 'file')}`;
          const passedOver = missed.reduce((sum, [, paths]) => sum + paths.length, 0);
          const lines = [
            `${found} checked (${nameFiles(files, root)}).`,
            ...describeProblems(problems, root, MAX_PROBLEMS),
            ...missing,
            ...answers.flatMap(({ caveats }) => caveats),
          ];
          return {
            text: lines.join('\n'),
            summary: { note: passedOver ? `${found}, ${passedOver} not checked` : found },
          };
        },
      };
    }),
});
