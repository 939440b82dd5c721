import { extname } from 'node:path';
import type { Settings } from '../../settings/resolve.ts';
import {
  type BlindSpot,
  bundledBlindSpots,
  goplsBlindSpots,
  pyrightBlindSpots,
  typescriptBlindSpots,
} from './blind-spots.ts';
import { matchesIn } from './disk.ts';
import { compilerFinder } from './tsserver/compiler.ts';

export interface ServerSpec {
  name: string;
  /** Absent for the server that ships with Belay. */
  command?: string;
  args: string[];
  /** The project’s own TypeScript, which takes the place of the server that ships with Belay. */
  compiler?: string;
  /** The protocol's name for the language of each file extension. */
  languages: Record<string, string>;
  /** How many files one call may open. */
  maxFiles: number;
  timeoutMs?: number;
  /** Its answers to `workspace/configuration`, by section. */
  settings?: Record<string, unknown>;
  /** Sections that depend on what is in the workspace when it starts. `settings` come before them. */
  settingsIn?: (root: string) => Record<string, unknown>;
  /** Names of other files whose changes it must hear of. */
  projectFiles?: string[];
  /** Globs, from a package’s folder, the root or one above it, that change when dependencies are installed. */
  installs?: string[];
  /** The same from the parent of each folder on the PATH, where an interpreter keeps its own. */
  sharedInstalls?: string[];
  /** A folder is one package, whose files see each other and are imported by the folder’s name. */
  folderPackages?: true;
  /** Some of its checks run only when it hears of a save. */
  checksOnSave?: true;
  /** Its own request that tells which configuration file a file belongs to. */
  projectRequest?: string;
  howToGet?: string;
  blindSpots?: BlindSpot[];
}

const VENV_PACKAGES = '{.venv,venv}/{lib/*,Lib}/site-packages';

const as = (language: string, ...extensions: string[]): Record<string, string> =>
  Object.fromEntries(extensions.map((extension) => [extension, language]));

const known: ServerSpec[] = [
  {
    name: 'typescript',
    args: ['--lsp', '--stdio'],
    languages: {
      ...as('typescript', '.ts', '.mts', '.cts'),
      ...as('typescriptreact', '.tsx'),
      ...as('javascript', '.js', '.mjs', '.cjs'),
      ...as('javascriptreact', '.jsx'),
    },
    maxFiles: 1000,
    settings: {
      'js/ts': { tsserver: { automaticTypeAcquisition: { enabled: false } } },
      typescript: { disableAutomaticTypeAcquisition: true },
    },
    projectFiles: ['*.json'],
    projectRequest: 'custom/projectInfo',
    installs: ['node_modules', 'node_modules/{@types,.package-lock.json,.modules.yaml,.yarn-state.yml}'],
    blindSpots: typescriptBlindSpots,
  },
  {
    name: 'pyright',
    command: 'pyright-langserver',
    args: ['--stdio'],
    languages: as('python', '.py', '.pyi'),
    maxFiles: 500,
    projectFiles: ['pyrightconfig.json', 'pyproject.toml'],
    // Naming the environment's interpreter would have pyright run it, and with it any .pth file that an edit has left.
    settingsIn: (root) => ({
      python: { analysis: { autoSearchPaths: true, extraPaths: matchesIn([root], [VENV_PACKAGES]) } },
    }),
    installs: [VENV_PACKAGES],
    sharedInstalls: ['{lib/python*,Lib}/{site,dist}-packages'],
    blindSpots: pyrightBlindSpots,
    howToGet: 'npm install -g pyright',
  },
  {
    name: 'gopls',
    command: 'gopls',
    args: [],
    languages: as('go', '.go'),
    maxFiles: 300,
    // By default it reports on the changed package at once, and on those that import it a second later.
    settings: { gopls: { diagnosticsDelay: '0s' } },
    projectFiles: ['go.mod', 'go.sum', 'go.work'],
    folderPackages: true,
    blindSpots: goplsBlindSpots,
    howToGet: 'go install golang.org/x/tools/gopls@latest',
  },
  {
    name: 'rust-analyzer',
    command: 'rust-analyzer',
    args: [],
    languages: as('rust', '.rs'),
    maxFiles: 300,
    projectFiles: ['Cargo.toml', 'Cargo.lock'],
    checksOnSave: true,
    howToGet: 'rustup component add rust-analyzer',
  },
  {
    name: 'clangd',
    command: 'clangd',
    args: ['--log=error'],
    languages: { ...as('c', '.c'), ...as('cpp', '.h', '.cc', '.cpp', '.cxx', '.hh', '.hpp', '.hxx') },
    maxFiles: 40,
    projectFiles: ['compile_commands.json', 'compile_flags.txt', '.clangd'],
    howToGet: 'the clangd package of the system, or LLVM',
  },
];

/** Code that a check of a whole folder must own up to passing over. */
const OTHER_CODE =
  /^\.(java|kts?|scala|groovy|cs|fs|vb|rb|php|swift|mm?|dart|lua|zig|exs?|erl|hs|ml|clj|jl|r|pl|vue|svelte|astro)$/;

export const SETTING = 'chat.languageServers';
const ADDED_MAX_FILES = 100;
/** Before version 7, TypeScript answers nothing while it loads a project. */
const LOADING_MS = 180_000;

/** A server, and why the settings rule it out, if they do. */
export type ConfiguredServer = ServerSpec & { off?: string };

/** The servers in the order in which they claim files: those that the settings add come first. */
export function configuredServers(settings: Settings): ConfiguredServer[] {
  const added = [...settings[SETTING].keys()]
    .filter((name) => !known.some((spec) => spec.name === name))
    .map((name): ServerSpec => ({ name, command: name, args: [], languages: {}, maxFiles: ADDED_MAX_FILES }));
  return [...added, ...known].map((spec) => {
    const entry = settings[SETTING].get(spec.name);
    if (!entry) return spec;
    if (entry.value === false) return { ...spec, off: `${SETTING} turns ${spec.name} off (${entry.source} settings)` };
    return { ...spec, ...entry.value, settings: { ...spec.settings, ...entry.value.settings } };
  });
}

export const extensionOf = (path: string): string => extname(path).toLowerCase();

export function serverFor<Spec extends ServerSpec>(path: string, specs: readonly Spec[]): Spec | undefined {
  const extension = extensionOf(path);
  return specs.find(({ languages }) => extension in languages);
}

/** Gives a function that tells a file's server. Each version of TypeScript in a workspace is a server of its own. */
export function serverChooser(
  root: string,
  specs: readonly ConfiguredServer[],
): (path: string) => ConfiguredServer | undefined {
  const compilerOf = compilerFinder(root);
  const byVersion = new Map<string | undefined, ConfiguredServer>();
  return (path) => {
    const spec = serverFor(path, specs);
    if (!spec || spec.command !== undefined) return spec;
    const { version, file } = compilerOf(path) ?? {};
    const chosen =
      byVersion.get(version) ??
      (version
        ? { timeoutMs: LOADING_MS, ...spec, name: `${spec.name} ${version}`, compiler: file }
        : { ...spec, blindSpots: [...typescriptBlindSpots, ...bundledBlindSpots] });
    byVersion.set(version, chosen);
    return chosen;
  };
}

export function isCode(path: string, specs: readonly ServerSpec[]): boolean {
  return serverFor(path, specs) !== undefined || OTHER_CODE.test(extensionOf(path));
}
