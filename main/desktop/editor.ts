import { existsSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { app, shell } from 'electron';

const EDITORS = ['vscode', 'cursor', 'vscodium', 'vscode-insiders', 'zed'];

/** Never hands the file to its default program, which would run a script that a model has named. */
export async function openInEditor(path: string, line: number | undefined, configured: string): Promise<void> {
  if (!existsSync(path)) throw new Error(`${path} does not exist.`);
  const installed = configured
    ? undefined
    : EDITORS.find((scheme) => app.getApplicationNameForProtocol(`${scheme}://`));
  const template = installed ? `${installed}://file{path}:{line}` : configured;
  if (!template) return shell.showItemInFolder(path);
  const encoded = pathToFileURL(path).pathname.replace(/[&=+]/g, encodeURIComponent);
  await shell.openExternal(template.replace('{line}', String(line ?? 1)).replace('{path}', () => encoded));
}
