import { lstatSync, readdirSync, type Stats } from 'node:fs';
import { basename, dirname, join, sep } from 'node:path';
import type { Omission } from '../../../preload/contract/changes.ts';
import { counted } from '../../../preload/contract/text.ts';
import { codeOf, isBroadFolder, statOf } from '../paths.ts';
import { Premises } from '../premises.ts';
import { isIgnored, type Rules, rulesAround, rulesIn } from './ignoring.ts';
import { inMegabytes, type Limits } from './limits.ts';
import { isDirect } from './state.ts';

export interface Found {
  path: string;
  stats?: Stats;
  omission?: Omission;
}

export interface WalkOptions {
  limits: Limits;
  /** Belay's data folder, which may lie in the workspace. */
  without: string;
  /** Whether a path stays covered although a rule ignores it. */
  isHeld: (path: string) => boolean;
  /** Is told of each folder but a `.git`, before that is read. */
  meet?: (folder: string, stats: Stats) => void;
}

interface Place {
  rules: Rules;
  inIgnored: boolean;
}

/** The workspace cannot be checkpointed. The message completes "because". */
export class Refusal extends Error {}

/** Lists a workspace, folders before what they hold. It opens no file, so a refusal comes quickly. */
export class Walk {
  /** The files that its rules rest on, apart from the `.gitignore` files in the workspace. */
  readonly premises = new Premises();
  readonly #options: WalkOptions;
  readonly #places = new Map<string, Place>();
  /** What is listed again counts again. */
  #entries = 0;
  #bytes = 0;

  constructor(options: WalkOptions) {
    this.#options = options;
  }

  all(root: string): Found[] {
    if (isBroadFolder(root)) throw new Refusal('the workspace is a home folder or more');
    const found: Found[] = [];
    this.premises.add(root, false);
    const stats = statOf(root);
    // A workspace that was deleted is an empty one, and can be brought back.
    if (!stats) return found;
    if (!isDirect(root)) throw new Refusal('the workspace has moved, and is reached through a link');
    this.#options.meet?.(root, stats);
    const around = { rules: rulesAround(root, this.premises), inIgnored: false };
    if (!this.#enter(root, around, found)) throw new Refusal('the workspace cannot be read');
    return found;
  }

  /** Lists those of some paths that lie in a folder that it has entered. */
  some(paths: Iterable<string>): Found[] {
    const found: Found[] = [];
    for (const path of paths) {
      const place = this.#places.get(dirname(path));
      if (place) this.#visit(path, basename(path), place, found);
    }
    return found;
  }

  hasEntered(folder: string): boolean {
    return this.#places.has(folder);
  }

  #enter(folder: string, { rules, inIgnored }: Place, all: Found[]): boolean {
    let names: string[];
    try {
      names = readdirSync(folder);
    } catch {
      return false;
    }
    const place = { rules: inIgnored ? rules : rulesIn(folder, rules, names, this.premises), inIgnored };
    this.#places.set(folder, place);
    const prefix = join(folder, sep);
    for (const name of names) this.#visit(prefix + name, name, place, all);
    return true;
  }

  #visit(path: string, name: string, { rules, inIgnored }: Place, all: Found[]): void {
    const { limits, without, isHeld, meet } = this.#options;
    const found = path === without ? undefined : look(path);
    if (!found) return;
    all.push(found);
    if (++this.#entries > limits.entries)
      throw new Refusal(`the workspace has more than ${counted(limits.entries, 'file')} that git would not ignore`);
    const { stats } = found;
    if (!stats) return;
    if (name === '.git') return void (found.omission = 'git');
    const isFolder = stats.isDirectory();
    if (isFolder) meet?.(path, stats);
    const ignored = inIgnored || isIgnored(rules, path, isFolder);
    if (ignored && !rules.isTracked(path) && !isHeld(path)) found.omission = 'ignored';
    else if (isFolder)
      found.omission = this.#enter(path, { rules, inIgnored: ignored }, all) ? undefined : 'unreadable';
    else if (stats.size <= limits.fileBytes) this.#bytes += stats.size;
    if (this.#bytes > limits.workspaceBytes)
      throw new Refusal(`the workspace has more than ${inMegabytes(limits.workspaceBytes)} that git would not ignore`);
  }
}

function look(path: string): Found | undefined {
  try {
    return { path, stats: lstatSync(path) };
  } catch (error) {
    // A name that is not UTF-8 is listed with replacement characters, under which it cannot be found.
    return codeOf(error) === 'ENOENT' && !path.includes('\uFFFD') ? undefined : { path, omission: 'unreadable' };
  }
}
