import { counted } from '../../../preload/contract/text.ts';
import { newestFirst } from '../../workspace/language/disk.ts';
import { checkFiles } from '../../workspace/language/problems.ts';
import { describeGaps, describeProblems, nameFiles } from '../../workspace/language/reports.ts';
import { defineTool, firstLine } from '../tool.ts';
import { consulting, pathsInput } from './consulting.ts';

const MAX_PROBLEMS = 100;
const TIME_LIMIT_MS = 120_000;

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
          const { answers, gaps } = await ask(async (session, files, job) => ({
            spec: session.launch.spec,
            ...(await checkFiles(session, files, TIME_LIMIT_MS, job)),
          }));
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
          const caveats = answers.flatMap(({ spec: { caveat }, checked }) =>
            caveat && checked.keys().some((path) => caveat.files.test(path)) ? [caveat.text] : [],
          );
          const passedOver = missed.reduce((sum, [, paths]) => sum + paths.length, 0);
          const lines = [
            `${found} checked (${nameFiles(files, root)}).`,
            ...describeProblems(problems, root, MAX_PROBLEMS),
            ...missing,
            ...caveats,
          ];
          return {
            text: lines.join('\n'),
            summary: { note: passedOver ? `${found}, ${passedOver} not checked` : found },
          };
        },
      };
    }),
});
