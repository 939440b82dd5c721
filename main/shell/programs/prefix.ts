import { programName } from '../part.ts';
import type { Argument } from '../usage.ts';
import { dangers } from './dangers.ts';
import { words } from './options.ts';
import { lookUp } from './program.ts';
import { wrappers } from './wrappers.ts';

/** With any arguments at all, these can do anything. */
const TOO_BROAD = new Set([
  ...Object.keys(wrappers),
  ...words(`. source alias export declare typeset set unset awk gawk mawk sed jq find fd fdfind node nodejs tsx ts-node
    python pythonw py pypy ipython ruby irb perl php lua luajit java jshell groovy scala kotlin julia r rscript tclsh
    expect osascript pwsh powershell cmd wsl csh tcsh nu ssh open xdg-open start start-process invoke-command vi vim
    nvim emacs tmux screen sqlite psql mysql cross-env dotenv concurrently nodemon rimraf`),
  ...dangers.map(({ key }) => key.toLowerCase()),
]);

type Follower = 'verb' | 'command' | 'anything';

function followedBy(follower: Follower, starts: string): Record<string, Follower> {
  return Object.fromEntries(starts.split(/,\s*/).map((start) => [start, follower]));
}

/** What follows these words: a `verb` or name that belongs in the prefix, a whole `command`, or `anything`. */
const FOLLOWED_BY = {
  ...followedBy(
    'verb',
    `npm, pnpm, yarn, bun, deno, git, gh, glab, cargo, rustup, go, make, just, task, rake, docker, podman,
      docker-compose, kubectl, helm, terraform, uv, pip, pipx, poetry, pdm, pipenv, hatch, conda, mamba, micromamba,
      bundle, gem, rails, composer, mix, gradle, gradlew, mvn, mvnw, sbt, bazel, dotnet, swift, flutter, dart, zig,
      brew, apt, apt-get, dnf, winget, systemctl, aws, gcloud, az, mise, nx, turbo, nix, direnv, volta,
      npm run, npm run-script, pnpm run, pnpm run-script, yarn run, bun run, deno task, mise run, turbo run, nx run,
      go mod, go tool, go run, uv pip, uv tool, docker compose, docker container, docker image, docker volume,
      docker network, docker system, podman compose, git stash, git remote, git worktree, git submodule, git bisect,
      gh pr, gh issue, gh run, gh repo, gh release, gh workflow, gh auth`,
  ),
  ...followedBy(
    'command',
    `npx, pnpx, bunx, uvx, npm exec, npm x, pnpm exec, pnpm dlx, yarn exec, yarn dlx, bun x, uv run,
      uv tool run, pipx run, poetry run, pdm run, pipenv run, hatch run, conda run, mamba run, micromamba run,
      bundle exec, composer exec, corepack, volta run, python -m, py -m`,
  ),
  ...followedBy(
    'anything',
    `docker run, docker exec, docker container run, docker container exec, docker compose run,
      docker compose exec, docker-compose run, docker-compose exec, podman run, podman exec, podman compose run,
      podman compose exec, kubectl exec, kubectl run, deno run, deno eval, bun eval, bun exec, yarn node, pnpm node,
      yarn workspace, yarn workspaces, pnpm recursive, mise exec, mise x, nix run, nix shell, nix develop, direnv exec,
      rustup run, rails runner, git config, git submodule foreach, git bisect run, git rm, git clean, git restore,
      git stash drop, git stash clear, gh api`,
  ),
};

/** Without folder, extension or version: `/usr/bin/python3.12` is `python`. */
function family(written: string): string {
  const name = programName(written).replace(/@[^@]*$/, '');
  return TOO_BROAD.has(name) ? name : name.replace(/(?<=[a-z])[\d.]{1,8}$/, '');
}

/** `yarn rimraf` runs an installed program, while `yarn start` and `yarn watch` are scripts. */
function launchesBroadly(launcher: string, verb: string): boolean {
  return /^(yarn|pnpm|bun)$/.test(launcher) && !/^(start|watch)$/.test(verb) && TOO_BROAD.has(family(verb));
}

/** The leading words that the Allow menu offers to save, if any are narrow enough. */
export function proposePrefix(command: Argument[]): string[] | undefined {
  const [name, ...args] = command;
  if (!name || name.startsWith('-')) return undefined;
  const prefix = [name];
  let key = family(name);
  if (TOO_BROAD.has(key) && !lookUp(FOLLOWED_BY, `${key} ${args[0]}`)) return undefined;

  for (;;) {
    const rest = command.slice(prefix.length);
    const [next] = rest;
    const follows = lookUp(FOLLOWED_BY, key);
    if (follows === 'anything') return undefined;
    if (follows === 'command') {
      const inner = proposePrefix(rest);
      return inner && [...prefix, ...inner];
    }
    if (!lookUp(FOLLOWED_BY, `${key} ${next}`)) {
      if (!follows) return prefix;
      if (!next || /^[-+]|[\s=]/.test(next) || launchesBroadly(key, next)) return undefined;
    }
    prefix.push(next ?? '');
    key += ` ${next}`;
  }
}
