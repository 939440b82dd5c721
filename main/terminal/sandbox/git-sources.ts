import { readdirSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { attempt } from '../../processes/process-table.ts';
import { gitFolders, textOf } from '../../workspace/git-folders.ts';
import { absolutePath, repositoryRoot } from '../../workspace/paths.ts';

const MAX_FILES = 50;
const SETTING =
  /^[ \t]*(?:\[([\w.-]+)(?:[ \t]+".*")?\][ \t]*)?(?:(hookspath|path)[ \t]*=[ \t]*(?:"([^"\n]*)"|([^\n#;]*)))?/gim;

/**
 * From where git takes settings and hooks for a workspace, apart from `.git`: included files whatever their condition,
 * hook folders, and hooks that are links. They need not exist. Asking git itself before each command would be too slow.
 */
export function gitSources(root: string): string[] {
  const top = repositoryRoot(root) ?? root;
  const { own, common } = gitFolders(top);
  const known = [
    join(common, 'config'),
    join(own, 'config.worktree'),
    ...['.gitconfig', '.config/git/config'].map((route) => join(homedir(), route)),
  ];
  const files = new Set(known);
  const folders = new Set<string>();
  for (const file of files) {
    let section = '';
    for (const [, header, key = '', quoted, plain] of textOf(file).matchAll(SETTING)) {
      section = header ?? section;
      const [name, value] = [`${section}.${key}`.toLowerCase(), (quoted ?? plain)?.trim()];
      if (!value) continue;
      if (name === 'core.hookspath') folders.add(absolutePath(value, top));
      else if (/^include(if)?\.path$/.test(name) && files.size < MAX_FILES)
        files.add(absolutePath(value, dirname(file)));
    }
  }
  const links = [join(common, 'hooks'), ...folders].flatMap((folder) =>
    (attempt(() => readdirSync(folder, { withFileTypes: true })) ?? []).flatMap((entry) =>
      entry.isSymbolicLink() ? join(folder, entry.name) : [],
    ),
  );
  return [...[...files].slice(new Set(known).size), ...folders, ...links];
}
