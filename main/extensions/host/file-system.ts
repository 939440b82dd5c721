import * as fs from 'node:fs/promises';
import { dirname, join } from 'node:path';
import type * as vscode from 'vscode';
import { messageOf } from '../../../preload/contract/errors.ts';

const TYPES = { file: 1, folder: 2, link: 64 };

const CODES: Record<string, string> = {
  ENOENT: 'FileNotFound',
  EEXIST: 'FileExists',
  ERR_FS_CP_EEXIST: 'FileExists',
  ENOTDIR: 'FileNotADirectory',
  EISDIR: 'FileIsADirectory',
  EACCES: 'NoPermissions',
  EPERM: 'NoPermissions',
};

export class FileSystemError extends Error implements vscode.FileSystemError {
  code = 'Unknown';

  constructor(messageOrUri?: string | vscode.Uri) {
    super(messageOrUri?.toString());
  }
}

const coded = (code: string, about?: string | vscode.Uri): FileSystemError =>
  Object.assign(new FileSystemError(about), { code });

for (const code of [...Object.values(CODES), 'Unavailable'])
  Reflect.set(FileSystemError, code, (about?: string | vscode.Uri) => coded(code, about));

async function at<Value>(uri: vscode.Uri, job: (path: string) => Promise<Value>): Promise<Value> {
  if (uri.scheme !== 'file')
    throw coded('Unavailable', `vscode.workspace.fs has only local files in Belay: ${uri.toString()}`);
  return job(uri.fsPath).catch((error: unknown) => {
    if (error instanceof FileSystemError) throw error;
    throw coded(CODES[(error as NodeJS.ErrnoException).code ?? ''] ?? 'Unknown', messageOf(error));
  });
}

async function statOf(path: string): Promise<vscode.FileStat> {
  const own = await fs.lstat(path);
  const stats = own.isSymbolicLink() ? await fs.stat(path).catch(() => own) : own;
  const type =
    (stats.isFile() ? TYPES.file : stats.isDirectory() ? TYPES.folder : 0) + (own.isSymbolicLink() ? TYPES.link : 0);
  return { type, ctime: stats.birthtime.getTime(), mtime: stats.mtime.getTime(), size: stats.size };
}

const makeFolder = async (path: string): Promise<void> => {
  await fs.mkdir(path, { recursive: true });
};

export const fileSystem: vscode.FileSystem = {
  stat: (uri) => at(uri, statOf),
  readDirectory: (uri) =>
    at(uri, async (path) =>
      Promise.all(
        (await fs.readdir(path)).map(async (name): Promise<[string, number]> => [
          name,
          (await statOf(join(path, name))).type,
        ]),
      ),
    ),
  createDirectory: (uri) => at(uri, makeFolder),
  readFile: (uri) => at(uri, (path) => fs.readFile(path)),
  writeFile: (uri, content) => at(uri, (path) => makeFolder(dirname(path)).then(() => fs.writeFile(path, content))),
  delete: (uri, { recursive = false, useTrash = false } = {}) =>
    at(uri, async (path) => {
      if (useTrash)
        throw coded('Unavailable', 'vscode.workspace.fs.delete has no trash in Belay. Nothing was deleted.');
      return !recursive && (await fs.lstat(path)).isDirectory() ? fs.rmdir(path) : fs.rm(path, { recursive });
    }),
  rename: (source, target, { overwrite = false } = {}) =>
    at(target, async (to) => {
      if (!overwrite && (await fs.lstat(to).catch(() => undefined))) throw coded('FileExists', target);
      await makeFolder(dirname(to));
      await at(source, (from) => fs.rename(from, to));
    }),
  copy: (source, target, { overwrite = false } = {}) =>
    at(target, (to) =>
      at(source, (from) => fs.cp(from, to, { recursive: true, force: overwrite, errorOnExist: true })),
    ),
  isWritableFileSystem: (scheme) => scheme === 'file' || undefined,
};
