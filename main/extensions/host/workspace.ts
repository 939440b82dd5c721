import { existsSync } from 'node:fs';
import { basename } from 'node:path';
import type * as vscode from 'vscode';
import { contains, pathWithin, realPath } from '../../workspace/paths.ts';
import { signalOf, tokenOf, Uri } from './basics.ts';
import { createConfiguration } from './configuration.ts';
import { documentOf } from './document.ts';
import type { WorkspaceEdit } from './edits.ts';
import { fileSystem } from './file-system.ts';
import { namespace } from './inert.ts';
import { Registry } from './registry.ts';
import type { Runtime } from './runtime.ts';

/** The default of VS Code's `files.exclude`. */
const EXCLUDED = '**/{.svn,.hg,.DS_Store,Thumbs.db}';

const patternOf = (glob: vscode.GlobPattern): string => (typeof glob === 'string' ? glob : glob.pattern);

export function createWorkspace(runtime: Runtime): Partial<typeof vscode.workspace> {
  const { root } = runtime.start;
  const folder = root === null ? undefined : { uri: Uri.file(root), name: basename(root), index: 0 };
  const providers = new Registry<vscode.TextDocumentContentProvider>('content provider');
  let untitled = 0;

  /** As in VS Code, ignore files play no part. */
  const findFiles: typeof vscode.workspace.findFiles = async (include, exclude, limit = Infinity, token) => {
    const base = typeof include === 'object' ? include.baseUri.fsPath : root;
    if (!base || !existsSync(base)) return [];
    const [search, { default: picomatch }] = await Promise.all([
      import('../../workspace/search.ts'),
      import('picomatch'),
    ]);
    const excluded = exclude === undefined ? EXCLUDED : exclude && patternOf(exclude);
    const isExcluded = excluded ? picomatch([excluded, `${excluded}/**`], { dot: true }) : undefined;
    const [real, signal] = [realPath(base), signalOf(token)];
    const conceal = (path: string): boolean => isExcluded?.(pathWithin(real, path) ?? '') ?? false;
    const { items } = await search
      .findFiles({ base, glob: patternOf(include) }, { limit, includeIgnored: true, conceal, signal })
      .catch((error: unknown) => (signal.aborted ? { items: [] } : Promise.reject(error)));
    return items.map((path) => Uri.file(path));
  };

  const openTextDocument = async (
    what: string | vscode.Uri | { content?: string; language?: string } = {},
  ): Promise<vscode.TextDocument> => {
    const uri = typeof what === 'string' ? Uri.file(what) : what;
    if (!('scheme' in uri))
      return documentOf(Uri.parse(`untitled:Untitled-${++untitled}`), uri.content ?? '', uri.language);
    const provider = providers.items.get(uri.scheme);
    if (provider)
      return documentOf(
        uri,
        (await provider.provideTextDocumentContent(uri, tokenOf(new AbortController().signal))) ?? '',
      );
    return documentOf(uri, new TextDecoder().decode(await fileSystem.readFile(uri)));
  };

  return namespace<Partial<typeof vscode.workspace>>(
    'workspace',
    {
      ...createConfiguration(runtime),
      fs: fileSystem,
      rootPath: root ?? undefined,
      name: folder?.name,
      workspaceFolders: folder && [folder],
      workspaceFile: undefined,
      isTrusted: true,
      isAgentManaged: false,
      textDocuments: [],
      notebookDocuments: [],
      getWorkspaceFolder: (uri) => (root && uri.scheme === 'file' && contains(root, uri.fsPath) ? folder : undefined),
      asRelativePath: (place, withFolder) => {
        const path = typeof place === 'string' ? place : place.fsPath;
        const inside = root && pathWithin(root, path);
        return inside ? `${withFolder ? `${folder?.name}/` : ''}${inside}` : path;
      },
      findFiles,
      applyEdit: (edit) => (edit as WorkspaceEdit).apply(),
      openTextDocument,
      registerTextDocumentContentProvider: (scheme, provider) => providers.add(scheme, provider),
      saveAll: async () => true,
      save: async (uri) => uri,
      decode: async (content: Uint8Array) => new TextDecoder().decode(content),
      encode: async (content: string) => Buffer.from(content),
    },
    {
      harmless: 'createFileSystemWatcher',
      throwing: 'updateWorkspaceFolders',
      rejecting: 'saveAs openNotebookDocument',
    },
  );
}
