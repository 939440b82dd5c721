import { hash } from 'node:crypto';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import picomatch from 'picomatch';
import { attempt } from '../../processes/process-table.ts';
import type { Settings } from '../../settings/resolve.ts';
import type { Store } from '../../settings/store.ts';
import { absolutePath, contains, realPath } from '../../workspace/paths.ts';
import { HELD_FOLDERS } from './held-folders.ts';

const CREDENTIALS = `.ssh .gnupg .aws .azure .kube .docker .oci .password-store .pki .terraform.d/credentials.tfrc.json
  .config/gcloud .config/gh .config/hub .config/glab-cli .config/git/credentials .config/op .config/rclone .config/sops
  .config/doctl .config/containers/auth.json .config/github-copilot .config/configstore .config/pypoetry/auth.toml
  .config/composer/auth.json .composer/auth.json .cargo/credentials .cargo/credentials.toml .gem/credentials
  .m2/settings.xml .gradle/gradle.properties .cache/huggingface/token .claude/.credentials.json .codex/auth.json
  .local/share/keyrings .local/share/kwalletd .mozilla .thunderbird .config/google-chrome .config/chromium
  .config/BraveSoftware .config/microsoft-edge .config/Code .config/Slack snap/firefox .Xauthority .s3cfg .boto
  .bash_history .zsh_history .local/share/fish/fish_history .python_history .psql_history .mysql_history
  /etc/shadow /etc/shadow- /etc/gshadow /etc/gshadow- /etc/ssh /etc/ssl/private /run/secrets /run/user`.split(/\s+/);

/** They run in every shell outside, and may be links into a workspace of dot files. */
const START_UP_FILES = `.profile .bashrc .bash_profile .bash_login .bash_aliases .zshenv .zprofile .zshrc .zlogin
  .config/fish .config/powershell .gitconfig .config/git`.split(/\s+/);

/** Where the wall of a workspace's sandbox runs, apart from the secret and protected files in the workspace. */
export interface Boundary {
  root: string;
  temp: string;
  cache: string;
  writable: string[];
  readOnly: string[];
  hidden: string[];
  readable: string[];
  /** The settings' globs, as absolute ones. */
  patterns: Record<'hidden' | 'readOnly', string[]>;
  hides: (real: string) => boolean;
  mayWrite: (real: string) => boolean;
  /** The settings let it be read, even if it is a secret file. */
  shows: (real: string) => boolean;
}

/** The user's choice for a workspace, or else the setting. A policy beats both. */
export function isSandboxOn(root: string | null, settings: Settings, store: Pick<Store, 'get'>): boolean {
  const { value, source } = settings['chat.agent.sandbox.enabled'];
  const chosen = source === 'policy' || root === null ? undefined : store.get('sandboxed')[root];
  return chosen ?? (value === 'on' || value === true);
}

export function privateFolder(userData: string, root: string): string {
  return join(userData, 'sandbox', hash('sha256', root).slice(0, 12));
}

/** `own` are Belay's configuration and program files. */
export function boundaryOf(root: string, userData: string, own: readonly string[], settings: Settings): Boundary {
  const given = settings['chat.agent.sandbox.fileSystem.linux'].value;
  const home = realPath(homedir());
  const real = (path: string): string => attempt(() => realPath(path)) ?? path;
  const isGlob = (entry: string): boolean => /[*?]/.test(entry);
  // A link in the workspace is not followed: contained code could point it anywhere.
  const paths = (entries: string[] = []): string[] =>
    entries
      .map((entry) => entry.replace(/\/\*\*$/, ''))
      .filter((entry) => !isGlob(entry))
      .map((entry) => absolutePath(entry, root))
      .map((path) => (contains(root, path) ? path : real(path)));
  const globs = (entries: string[] = []): string[] => entries.filter(isGlob).map((entry) => absolutePath(entry, root));
  const inHome = (routes: string[]): string[] => routes.map((route) => real(resolve(home, route)));

  const [temp = '', cache = ''] = ['tmp', 'cache'].map((name) => join(privateFolder(userData, root), name));
  const writable = [root, temp, cache, ...paths(given.allowWrite)];
  const readable = paths(given.allowRead).filter((path) => !contains(userData, path));
  const hidden = [userData, ...inHome(CREDENTIALS), ...paths(given.denyRead)];
  const readOnly = [
    ...[...own.map(real), ...inHome(START_UP_FILES)].filter(
      (path) => !contains(path, root) && !contains(userData, path) && writable.some((each) => contains(each, path)),
    ),
    ...[...HELD_FOLDERS, '.git'].map((name) => join(root, name)),
    ...paths(given.denyWrite),
  ];
  const patterns = { hidden: globs(given.denyRead), readOnly: globs(given.denyWrite) };
  const [hiddenByGlob, readOnlyByGlob] = [patterns.hidden, patterns.readOnly].map((each) =>
    picomatch(each, { dot: true }),
  );

  const under = (folders: string[], path: string): string[] =>
    folders.filter((folder) => path === folder || path.startsWith(`${folder}/`));
  const hides = (path: string): boolean =>
    under(hidden, path).some(
      (folder) =>
        !under(readable, path).includes(folder) &&
        !under([...readable, ...writable], path).some((open) => open.length > folder.length),
    ) || Boolean(hiddenByGlob?.(path));
  return {
    root,
    temp,
    cache,
    writable,
    readOnly,
    hidden,
    readable,
    patterns,
    hides,
    shows: (path) => readable.includes(path),
    mayWrite: (path) =>
      under(writable, path).length > 0 && under(readOnly, path).length === 0 && !hides(path) && !readOnlyByGlob?.(path),
  };
}
