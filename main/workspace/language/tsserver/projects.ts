import type * as TypeScript from 'typescript5';
import type { server } from 'typescript5';
import { realPath } from '../../paths.ts';

const nothing = (): void => undefined;
const no = (): boolean => false;

const SILENT: server.Logger = {
  close: nothing,
  hasLevel: no,
  loggingEnabled: no,
  perftrc: nothing,
  info: nothing,
  startGroup: nothing,
  endGroup: nothing,
  msg: nothing,
  getLogFileName: () => undefined,
};

/** TypeScript's own server, which finds each file's project as it does in an editor. It watches nothing by itself. */
export class Projects {
  readonly #session: server.Session;
  /** By the real path of the file. */
  readonly #watchers = new Map<string, Set<() => void>>();
  readonly #open = new Set<string>();

  constructor(ts: typeof TypeScript) {
    const host: server.ServerHost = {
      ...ts.sys,
      // Without it, the plugins that a tsconfig.json names are not loaded.
      require: undefined,
      write: nothing,
      writeFile: nothing,
      // What it puts off, it does when a request needs it.
      setTimeout: nothing,
      clearTimeout: nothing,
      setImmediate: nothing,
      clearImmediate: nothing,
      watchDirectory: () => ({ close: nothing }),
      watchFile: (file, callback) => this.#watch(file, () => callback(file, ts.FileWatcherEventKind.Changed)),
    };
    this.#session = new ts.server.Session({
      host,
      logger: SILENT,
      cancellationToken: ts.server.nullCancellationToken,
      typingsInstaller: ts.server.nullTypingsInstaller,
      useSingleInferredProject: true,
      useInferredProjectPerProjectRoot: false,
      canUseEvents: false,
      byteLength: Buffer.byteLength.bind(Buffer),
      hrtime: process.hrtime.bind(process),
    });
    // Else it loads the types of all dependencies, to suggest imports.
    this.ask('configure', { preferences: { includePackageJsonAutoImports: 'off' } });
    const moduleResolution = 'Bundler' in ts.ModuleResolutionKind ? 'bundler' : 'node';
    const options = { module: 'esnext', moduleResolution, target: 'esnext', jsx: 'preserve' };
    this.ask('compilerOptionsForInferredProjects', {
      options: { ...options, allowJs: true, esModuleInterop: true, resolveJsonModule: true },
    });
  }

  /** Takes a command of tsserver's protocol. */
  ask(command: string, given: object): unknown {
    return this.#session.executeCommand({ seq: 0, type: 'request', command, arguments: given }).response;
  }

  /** Opens those of the files that are not open yet. */
  openFiles(texts: ReadonlyMap<string, string>): void {
    const openFiles = [...texts].flatMap(([file, fileContent]) => (this.#open.has(file) ? [] : { file, fileContent }));
    for (const { file } of openFiles) this.#open.add(file);
    if (openFiles.length > 0) this.ask('updateOpen', { openFiles });
  }

  closeFile(file: string): void {
    if (this.#open.delete(file)) this.ask('updateOpen', { closedFiles: [file] });
  }

  fileChanged(path: string): void {
    for (const tell of new Set(this.#watchers.get(path))) tell();
  }

  #watch(file: string, tell: () => void): TypeScript.FileWatcher {
    const path = realPath(file);
    const watchers = this.#watchers.get(path) ?? new Set();
    this.#watchers.set(path, watchers.add(tell));
    return { close: () => void watchers.delete(tell) };
  }
}
