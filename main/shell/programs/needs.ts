import type { Argument } from '../usage.ts';
import { usageOf } from './index.ts';
import { words } from './options.ts';
import { lookUp } from './program.ts';

// What a sandbox cannot give a program. A gap here costs a failed first try, and never any safety.

const PROGRAMS: Record<string, string> = {
  'needs your credentials': `gh glab hub ssh scp sftp ssh-add ssh-copy-id gpg pass op aws gcloud gsutil az kubectl helm
    doctl flyctl heroku vercel netlify twine`,
  'needs a service of your system': 'docker docker-compose podman nerdctl systemctl service journalctl crontab',
  'needs your desktop': 'xdg-open open code xclip xsel wl-copy wl-paste notify-send',
  'needs another user’s rights': 'sudo doas su pkexec run0',
  'changes your system': 'apt apt-get dnf yum pacman apk snap flatpak brew pipx rustup',
};

const needOfProgram = new Map(
  Object.entries(PROGRAMS).flatMap(([need, names]) => words(names).map((name) => [name, need])),
);

const NODE_CHANGES = 'add remove rm uninstall un update up upgrade dedupe link unlink';

/** The verbs that write a manifest or a lock file, which are protected. */
const MANIFEST_VERBS: Record<string, string> = {
  npm: `${NODE_CHANGES} install i version`,
  pnpm: `${NODE_CHANGES} install i`,
  yarn: `${NODE_CHANGES} install`,
  bun: `${NODE_CHANGES} install i`,
  cargo: 'add remove rm update generate-lockfile',
  uv: 'add remove lock',
  poetry: 'add remove lock update',
  bundle: 'add remove install update lock',
  composer: 'require remove update',
};
const KEEPS_LOCK = new Set(words('--frozen-lockfile --immutable --no-save --dry-run'));
const ACCOUNT_VERBS = new Set(words('publish unpublish login logout whoami'));

const GIT_WRITERS = new Set(
  words(`add am bisect checkout cherry-pick clone commit commit-tree fetch filter-branch filter-repo gc init lfs
    maintenance merge mv notes pack-refs prune pull push read-tree rebase repack replace reset restore revert rm
    sparse-checkout stage stash submodule switch update-index update-ref worktree write-tree`),
);
/** They read or write, depending on their arguments. The table of harmless ones tells which. */
const GIT_EITHER = new Set(words('branch tag remote config reflog symbolic-ref'));
const GIT_LOOKS =
  /^(stash (list|show)|worktree list|submodule (status|summary)|notes (list|show)|lfs (ls-files|status)|config (--list|-l|--get\S*|get|list))$/;

function needOfGit(args: readonly Argument[]): string | undefined {
  const { plain = [], doubt } = usageOf('git', args);
  const [verb = '', second] = plain;
  if (GIT_LOOKS.test(`${verb} ${second}`)) return undefined;
  if (verb === 'ls-remote') return 'git ls-remote needs your credentials';
  const writes =
    GIT_WRITERS.has(verb) ||
    (GIT_EITHER.has(verb) && doubt !== undefined && !plain.includes(undefined)) ||
    (verb === 'apply' && plain.some((arg) => /^(--index|--cached|--3way|-3)$/.test(arg ?? '')));
  return writes ? `git ${verb} writes to .git` : undefined;
}

/** Why a command is bound to fail in a sandbox, if that is known. */
export function needOf(name: string, args: readonly Argument[]): string | undefined {
  if (args.at(-1) === '--help' || (args.length === 1 && args[0] === '--version')) return undefined;
  if (name === 'git') return needOfGit(args);
  const need = needOfProgram.get(name);
  if (need) return `${name} ${need}`;
  const verbs = lookUp(MANIFEST_VERBS, name);
  const verb = args.find((arg) => !arg?.startsWith('-'));
  if (!verbs || verb === undefined) return undefined;
  if (ACCOUNT_VERBS.has(verb)) return `${name} ${verb} needs your credentials`;
  if (name === 'cargo' && verb === 'install') return 'cargo install changes your system';
  if (!words(verbs).includes(verb)) return undefined;
  if (args.includes('-g') || args.includes('--global')) return `${name} ${verb} changes your system`;
  return args.some((arg) => KEEPS_LOCK.has(arg ?? '')) ? undefined : `${name} ${verb} writes protected files`;
}
