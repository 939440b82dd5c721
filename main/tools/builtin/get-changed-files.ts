import { z } from 'zod';
import { counted } from '../../../preload/contract/text.ts';
import { type Change, type Changes, changesIn } from '../../workspace/git-changes.ts';
import { nameFiles } from '../../workspace/language/reports.ts';
import { displayPath, existingFolder } from '../../workspace/paths.ts';
import { defineTool } from '../tool.ts';
import { pathInput, reading, targetOf } from './files.ts';

const MAX_DIFFS = 100;
const MAX_DIFF_CHARACTERS = 40_000;
/** So that a lock file cannot crowd out the rest. */
const MAX_FILE_CHARACTERS = 12_000;
const MAX_NAME_CHARACTERS = 10_000;

const state = z.enum(['staged', 'unstaged', 'merge-conflicts']);
const askedAs: Record<Change['state'], z.infer<typeof state>> = {
  conflict: 'merge-conflicts',
  staged: 'staged',
  unstaged: 'unstaged',
  untracked: 'unstaged',
};

function headingOf({ state: where, kind, path, from }: Change, root: string | null): string {
  const names = [from ?? [], path].flat().map((name) => displayPath(name, root));
  return `## ${names.join(' → ')} (${kind ? `${where}, ${kind}` : where})`;
}

function cutDiff(diff: string, room: number): string {
  if (diff.length <= room) return diff;
  const end = Math.max(0, diff.lastIndexOf('\n', room));
  return `${diff.slice(0, end)}\n[${counted(diff.slice(end + 1).split('\n').length, 'more line')} of this diff left out.]`;
}

async function describe(
  { changes, diffOf }: Changes,
  isSecret: (path: string) => boolean,
  root: string | null,
): Promise<string> {
  const sections: string[] = [];
  let room = MAX_DIFF_CHARACTERS;
  for (const change of changes.slice(0, MAX_DIFFS)) {
    if (room <= 0) break;
    const body = [change.path, change.from ?? change.path].some(isSecret)
      ? '[It may hold keys or passwords, so it is not shown.]'
      : cutDiff(await diffOf(change), Math.min(room, MAX_FILE_CHARACTERS));
    const section = `${headingOf(change, root)}\n${body}`.trimEnd();
    sections.push(section);
    room -= section.length;
  }
  const rest = changes.slice(sections.length);
  if (rest.length > 0) {
    let length = 0;
    const names = rest
      .map((change) => headingOf(change, root))
      .filter((name) => (length += name.length + 1) <= MAX_NAME_CHARACTERS);
    if (names.length < rest.length) names.push(`[And ${rest.length - names.length} more.]`);
    const advice = 'Give a subfolder as repositoryPath, or read the files.';
    sections.push(
      [`[No room for the diffs of ${counted(rest.length, 'more change')}. ${advice}]`, ...names].join('\n'),
    );
  }
  return sections.join('\n\n');
}

export const getChangedFiles = defineTool({
  name: 'get_changed_files',
  references: ['search/changes'],
  description: 'Get the uncommitted git changes in a folder as diffs. Unstaged includes untracked files.',
  readOnly: true,
  input: { repositoryPath: pathInput.optional(), sourceControlState: z.array(state).optional() },
  prepare: ({ repositoryPath = '.', sourceControlState = [] }, context) => {
    const target = targetOf(repositoryPath, context);
    const where = target.shown === '.' ? 'the workspace' : target.shown;
    const subject = target.shown === '.' ? 'git changes' : `git changes in ${where}`;
    const wanted = sourceControlState.length > 0 ? sourceControlState : state.options;
    return {
      ...reading(target, 'Read the git changes in this folder?', { action: 'look', subject }),
      run: async ({ signal }) => {
        const folder = existingFolder(target.path);
        const found = await changesIn(folder, await context.environment.login(), signal);
        if (!found)
          return {
            text: `There are no changes to list, because ${where} is not in a git work tree.`,
            summary: { note: 'no repository' },
          };
        const changes = found.changes.filter((change) => wanted.includes(askedAs[change.state]));
        const text = await describe({ ...found, changes }, context.concealer(folder), context.root);
        const scope = found.top === folder ? '' : `\n\n[The repository is ${found.top}. Only ${where} was looked at.]`;
        const inside =
          found.submodules.length > 0
            ? `\n\n[Submodules were not looked into. Give one as repositoryPath: ${nameFiles(found.submodules, context.root)}]`
            : '';
        const nothing = `No changes${sourceControlState.length > 0 ? ` of these kinds: ${wanted.join(', ')}` : ''}.`;
        const files = new Set(changes.map(({ path }) => path)).size;
        return { text: (text || nothing) + scope + inside, summary: { note: counted(files, 'file') } };
      },
    };
  },
});
