import { z } from 'zod';
import { messageOf } from '../../../preload/contract/errors.ts';
import { counted } from '../../../preload/contract/text.ts';
import { countChanges, diffTexts } from '../../workspace/diff.ts';
import { realPath } from '../../workspace/paths.ts';
import { replaceOnce } from '../../workspace/replace.ts';
import { allOrNoneWriter } from '../../workspace/write-all.ts';
import { defineTool, type ToolContext } from '../tool.ts';
import { type Edit, editing } from './editing.ts';
import { type Target, targetOf } from './files.ts';
import { withNewProblems } from './new-problems.ts';
import { replacementInput } from './replace-string-in-file.ts';

interface Step {
  /** Its place in the call, from 1. */
  number: number;
  target: Target;
  oldString: string;
  newString: string;
}

type Planned = ReturnType<Edit['plan']> & Pick<Edit, 'report'> & { shown: string };

function editOf(target: Target, steps: readonly Step[], context: ToolContext): Edit {
  return editing('edit', target, context, (current) => {
    if (!current) throw new Error(`${target.shown} does not exist.`);
    return steps.reduce((text, { number, oldString, newString }, index) => {
      try {
        return replaceOnce(text, oldString, newString);
      } catch (error) {
        const after = index > 0 ? ' as the earlier ones leave it' : '';
        throw new Error(`Replacement ${number}, in ${target.shown}${after}: ${messageOf(error)}`, { cause: error });
      }
    }, current.text);
  });
}

function planAll(steps: readonly Step[], context: ToolContext): Planned[] {
  try {
    // Two names of one file must share a plan, or the second write would undo the first.
    const files = Map.groupBy(steps, ({ target }) => realPath(target.path));
    return [...files.values()].flatMap((group) => {
      const target = group[0]?.target;
      if (!target) return [];
      const { plan, report } = editOf(target, group, context);
      return { ...plan(), report, shown: target.shown };
    });
  } catch (error) {
    throw new Error(`No file was changed. ${messageOf(error)}`, { cause: error });
  }
}

export const multiReplaceStringInFile = defineTool({
  name: 'multi_replace_string_in_file',
  references: ['edit/editFiles'],
  description: 'Make several replace_string_in_file edits, in order, in one file or many: all of them or none.',
  readOnly: false,
  input: { replacements: z.array(z.object(replacementInput)).refine(({ length }) => length > 0, 'It is empty') },
  prepare: ({ replacements }, context) => {
    const steps = replacements.map(({ filePath, ...strings }, index): Step => ({
      ...strings,
      number: index + 1,
      target: targetOf(filePath, context),
    }));
    const targets = [...new Map(steps.map(({ target }) => [target.path, target])).values()];
    const edits = targets.map((target) => editOf(target, [], context));
    const only = edits.length === 1 ? edits[0] : undefined;
    return {
      effects: edits.flatMap(({ effects }) => effects),
      label: only?.label ?? { action: 'edit', subject: targets.map(({ shown }) => shown).join(', ') },
      question: only?.question ?? `Edit these ${edits.length} files?`,
      basis: () => edits.map(({ basis }) => basis?.()).join(),
      preview: async () => {
        const files = planAll(steps, context).map(async ({ shown, before = '', after }) => ({
          path: shown,
          diff: await diffTexts(before, after),
        }));
        return { kind: 'files', files: await Promise.all(files) };
      },
      run: ({ signal }) =>
        withNewProblems(context, [...new Set(steps.map(({ target }) => target.path))], signal, async () => {
          const write = await allOrNoneWriter();
          const plans = planAll(steps, context);
          write(plans);
          const results = await Promise.all(
            plans.map(async (plan) => ({ ...(await plan.report(plan)), path: plan.shown })),
          );
          const diffs = results.map(({ path, diff = [] }) => ({ path, diff }));
          return {
            text: results.map(({ text }) => text).join('\n'),
            summary: { ...countChanges(diffs.flatMap(({ diff }) => diff)), note: counted(steps.length, 'replacement') },
            diffs,
            seen: results.flatMap(({ seen = [] }) => seen),
          };
        }),
    };
  },
});
