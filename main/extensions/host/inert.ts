import { Disposable } from './basics.ts';

/**
 * Stands for a thing that only an editor could show, such as a status bar item. It keeps what is set on it, and any
 * other member can be called, read or iterated to no effect.
 */
// oxlint-disable-next-line typescript/no-unnecessary-type-parameters -- It passes for whatever its caller must return.
export function inert<Thing>(known: object = {}): Thing {
  const members = new Map<PropertyKey, unknown>([
    ...Object.entries(known),
    ['then', undefined],
    [Symbol.toPrimitive, () => ''],
    [Symbol.iterator, () => [].values()],
  ]);
  return new Proxy(() => undefined, {
    apply: () => inert(),
    get: (_target, name) => {
      if (!members.has(name) && typeof name === 'string') members.set(name, inert());
      return members.get(name);
    },
    set: (_target, name, value) => Boolean(members.set(name, value)),
  }) as Thing;
}

export function unavailable(api: string): Error {
  return new Error(`vscode.${api} is not available in Belay, which has no editor.`);
}

/** The names of functions, by what they do in Belay. */
interface Absent {
  /** Return something inert. */
  harmless?: string;
  /** Throw. */
  throwing?: string;
  /** Return a promise that is rejected. */
  rejecting?: string;
}

/** Completes a namespace. Its events never fire and its providers are never asked, proposed ones included. */
export function namespace<Members extends object>(name: string, members: Members, absent: Absent = {}): Members {
  const fill = (names: string | undefined, make: (api: string) => unknown): void => {
    for (const member of names?.split(' ') ?? []) Reflect.set(members, member, make(`${name}.${member}`));
  };
  fill(absent.harmless, () => () => inert());
  fill(absent.throwing, (api) => () => {
    throw unavailable(api);
  });
  fill(absent.rejecting, (api) => () => Promise.reject(unavailable(api)));
  return new Proxy(members, {
    get: (target, member) =>
      member in target || !/^(register|onDid|onWill)[A-Z]/.test(String(member))
        ? Reflect.get(target, member)
        : () => new Disposable(),
  });
}
