import { statSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { counted } from '../../../preload/contract/text.ts';
import { defineTool } from '../tool.ts';
import { pathInput, reading, targetOf } from './files.ts';

const MAX_ENTRIES = 500;

export const listDir = defineTool({
  name: 'list_dir',
  references: ['search/listDirectory'],
  description: 'List a folder. Folders end in /, and links in @.',
  readOnly: true,
  input: { path: pathInput.optional().describe('Default: the workspace') },
  prepare: ({ path = '.' }, context) => {
    const target = targetOf(path, context);
    return {
      ...reading(target, 'List this folder?', { action: 'list', subject: target.shown }),
      run: async () => {
        const stats = statSync(target.path, { throwIfNoEntry: false });
        if (!stats?.isDirectory()) throw new Error(`${target.path} ${stats ? 'is not a folder' : 'does not exist'}.`);
        const entries = await readdir(target.path, { withFileTypes: true });
        const folders = entries.filter((entry) => entry.isDirectory()).map(({ name }) => `${name}/`);
        const files = entries
          .filter((entry) => !entry.isDirectory())
          .map((entry) => entry.name + (entry.isSymbolicLink() ? '@' : ''));
        const shown = [...folders.toSorted(), ...files.toSorted()].slice(0, MAX_ENTRIES);
        const more = entries.length - shown.length;
        if (more > 0)
          shown.push(`[${counted(more, 'more entry', 'more entries')}. Use file_search to narrow them down.]`);
        return {
          text: shown.join('\n') || `${target.shown} is empty.`,
          summary: { note: counted(entries.length, 'entry', 'entries') },
        };
      },
    };
  },
});
