import { mkdirSync, statSync } from 'node:fs';
import { realPath } from '../../workspace/paths.ts';
import { defineTool } from '../tool.ts';
import { checkFolders } from './editing.ts';
import { pathInput, targetOf } from './files.ts';

export const createDirectory = defineTool({
  name: 'create_directory',
  references: ['edit/createDirectory'],
  description: 'Create an empty folder, with its parents.',
  readOnly: false,
  input: { dirPath: pathInput },
  prepare: ({ dirPath }, context) => {
    const target = targetOf(dirPath, context);
    const plan = (): { path: string; exists: boolean } => {
      const path = realPath(target.path);
      checkFolders(path, context.root);
      const stats = statSync(path, { throwIfNoEntry: false });
      if (stats && !stats.isDirectory()) throw new Error(`${target.shown} already exists, and is not a folder.`);
      return { path, exists: stats !== undefined };
    };
    return {
      effects: [{ kind: 'write', path: target.path }],
      label: { action: 'make', subject: target.shown },
      question: 'Create this folder?',
      preview: () => {
        plan();
        return { kind: 'file', path: target.shown };
      },
      run: async () => {
        const { path, exists } = plan();
        if (exists) return { text: `The folder ${target.shown} already exists.`, summary: { note: 'already there' } };
        mkdirSync(path, { recursive: true });
        return { text: `Created the folder ${target.shown}.` };
      },
    };
  },
});
