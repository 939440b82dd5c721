import { isDeepStrictEqual } from 'node:util';
import type { z } from 'zod';
import type { Assignment, SettingSource, SettingsProblem } from '../../preload/contract/settings.ts';
import type { Layer } from './layer.ts';
import { declarations, EVERY_FILE, type schema, type SettingKey } from './schema.ts';

export interface Sourced<Value> {
  value: Value;
  source: SettingSource;
}

type Resolved<
  Key extends SettingKey,
  Value = z.infer<(typeof schema)[Key]['type']>,
> = (typeof schema)[Key]['table'] extends true ? ReadonlyMap<string, Sourced<Value>> : Sourced<Value>;

/** The settings in force for one workspace. Each value says which layer it came from. */
export type Settings = { readonly [Key in SettingKey]: Resolved<Key> } & {
  /** What the workspace wants to widen and the user has not accepted. */
  readonly pending: Assignment[];
  readonly problems: SettingsProblem[];
};

export interface Layers {
  user: Layer;
  workspace: Layer;
  policy: Layer;
}

/** Default < user < workspace < policy. A workspace value that widens counts only if it is among `accepted`. */
export function resolveSettings(layers: Layers, accepted: readonly Assignment[]): Settings {
  const singles = new Map<string, Sourced<unknown>>();
  const tables = new Map<string, Map<string, Sourced<unknown>>>();
  const pending: Assignment[] = [];
  const acceptedTexts = new Set(accepted.map(identify));

  const apply = ({ key, entry, value }: Assignment, source: SettingSource): void => {
    if (entry === undefined) return void singles.set(key, { value, source });
    // Order matters in a table of rules, so a restated entry moves to the end. Only the base rule stays first:
    // people copy it along with their own rules, and it must not cancel the protected files.
    if (entry !== EVERY_FILE || value !== true) tables.get(key)?.delete(entry);
    else tables.set(key, new Map([[entry, { value, source }], ...(tables.get(key) ?? [])]));
    tables.get(key)?.set(entry, { value, source });
  };

  for (const [key, declaration] of declarations) {
    if (!declaration.table) apply({ key, value: declaration.default }, 'default');
    else
      tables.set(
        key,
        new Map(Object.entries(declaration.default).map(([entry, value]) => [entry, { value, source: 'default' }])),
      );
  }
  for (const assignment of layers.user.assignments) apply(assignment, 'user');
  const managed = new Set(layers.policy.assignments.map(slotOf));
  // Of a key that stands twice only the last counts, so the user is not asked about the first.
  const last = new Map(layers.workspace.assignments.map((assignment) => [slotOf(assignment), assignment]));
  for (const assignment of layers.workspace.assignments) {
    const { key, entry, value } = assignment;
    const slot = slotOf(assignment);
    if (managed.has(slot)) continue;
    const inherited = (entry === undefined ? singles.get(key) : tables.get(key)?.get(entry))?.value;
    const trait = declarations.get(key)?.workspace;
    if (typeof trait !== 'object' || !trait.widens(value, inherited)) apply(assignment, 'workspace');
    else if (last.get(slot) !== assignment || isDeepStrictEqual(value, inherited)) continue;
    else if (acceptedTexts.has(identify(assignment))) apply(assignment, 'workspace');
    else pending.push(assignment);
  }
  // Servers start without a call that could ask, and the part of a policy that cannot be read may forbid them.
  if (layers.policy.unreadable) apply({ key: 'chat.mcp.access', value: 'none' }, 'policy');
  if (layers.policy.unreadable) apply({ key: 'chat.extensionTools.enabled', value: false }, 'policy');
  for (const assignment of layers.policy.assignments) apply(assignment, 'policy');

  const problems = [layers.policy, layers.user, layers.workspace].flatMap((layer) => layer.problems);
  // Every declared key was given its default above, and every other value passed its declared type.
  return { ...Object.fromEntries([...singles, ...tables]), pending, problems } as Settings;
}

export function slotOf({ key, entry }: Pick<Assignment, 'key' | 'entry'>): string {
  return JSON.stringify([key, entry]);
}

export function identify({ key, entry, value }: Assignment): string {
  return JSON.stringify([key, entry, value]);
}
