import { messageOf } from '../../../preload/contract/errors.ts';
import type { Children } from '../../processes/children.ts';
import { type Environment, type Variables, withoutVariables } from '../../processes/environment.ts';
import { type ConfiguredServer, extensionOf, serverChooser, SETTING } from './known-servers.ts';
import { findLaunch, type Launch } from './launch.ts';
import type { Session } from './session.ts';

interface Options {
  children: Children;
  environment: Pick<Environment, 'login'>;
  /** The variables that hold providers' keys, which no server needs. */
  keyVariables: () => string[];
  /** The built `tsserver/process-main.ts`. */
  tsserverScript: string;
}

/** The files that one server is to look at. */
export interface Share {
  launch: Launch;
  files: string[];
  /** Absent if the server has yet to start, which takes the user's yes. */
  running: Session | undefined;
}

export interface Plan {
  shares: Share[];
  /** The files that no server can take, by the reason. */
  unserved: Map<string, string[]>;
}

const keyOf = (root: string, name: string): string => `${root}\0${name}`;

/** Copies of one version of TypeScript share a server. */
const termsOf = (spec: ConfiguredServer): string => JSON.stringify({ ...spec, compiler: undefined });

/** The language servers of every workspace. */
export class LanguageServers {
  readonly #options: Options;
  readonly #sessions = new Map<string, Session>();

  constructor(options: Options) {
    this.#options = options;
  }

  /** Says which servers some files need, and starts none. */
  async plan(root: string, specs: readonly ConfiguredServer[], files: readonly string[]): Promise<Plan> {
    const plan: Plan = { shares: [], unserved: new Map() };
    const serverOf = serverChooser(root, specs);
    for (const [spec, own] of Map.groupBy(files, (path) => serverOf(path) ?? extensionOf(path))) {
      try {
        if (typeof spec === 'string')
          throw new Error(`no language server is set up for ${spec || 'such'} files; the setting ${SETTING} adds one`);
        const running = this.running(root, spec);
        if (spec.off) throw new Error(spec.off);
        const launch =
          running?.launch ?? (await findLaunch(spec, root, () => this.#variables(), this.#options.tsserverScript));
        plan.shares.push({ launch, files: own, running });
      } catch (error) {
        const why = messageOf(error);
        plan.unserved.set(why, own.concat(plan.unserved.get(why) ?? []));
      }
    }
    return plan;
  }

  anyRunning(root: string): boolean {
    return this.#sessions.values().some(({ launch, connection }) => launch.root === root && !connection.isLost);
  }

  /** A server whose settings have changed is no longer the one that was accepted, and is stopped. */
  running(root: string, spec: ConfiguredServer): Session | undefined {
    const session = this.#sessions.get(keyOf(root, spec.name));
    if (session && termsOf(session.launch.spec) !== termsOf(spec))
      void session.stop('was stopped, as its settings changed');
    return session?.connection.isLost ? undefined : session;
  }

  /** The gate must have allowed the start of a server that was not running when the share was planned. */
  async sessionFor({ launch, running }: Share): Promise<Session> {
    if (running) return running;
    const { Session } = await import('./session.ts');
    const session =
      this.running(launch.root, launch.spec) ?? new Session(launch, () => this.#options.children.family());
    this.#sessions.set(keyOf(launch.root, launch.spec.name), session);
    return session;
  }

  /** Stops the servers of one workspace, or of all. */
  async stop(root?: string): Promise<void> {
    const sessions = [...this.#sessions.values()].filter(({ launch }) => root === undefined || launch.root === root);
    await Promise.all(sessions.map((session) => session.stop('was stopped')));
  }

  async #variables(): Promise<Variables> {
    const { environment, keyVariables } = this.#options;
    return withoutVariables(await environment.login(), keyVariables());
  }
}
