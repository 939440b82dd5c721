import { isDeepStrictEqual } from 'node:util';
import type * as vscode from 'vscode';
import { asSchema, isRecord } from '../../../preload/contract/json-schema.ts';
import type { Configuration, Values } from '../protocol.ts';
import { EventEmitter } from './basics.ts';
import type { Runtime } from './runtime.ts';

const GLOBAL_TARGET = 1;

function merged(under: unknown, over: unknown): unknown {
  if (!isRecord(under) || !isRecord(over)) return over;
  const own = (key: string): unknown => (Object.hasOwn(under, key) ? under[key] : undefined);
  return {
    ...under,
    ...Object.fromEntries(Object.entries(over).map(([key, value]) => [key, merged(own(key), value)])),
  };
}

/** The value at a dotted path. The dots of a setting's key nest, later places win, and objects merge. */
function valueAt(path: string, ...places: Values[]): unknown {
  const steps = path.split('.').filter(Boolean);
  const tree = places
    .flatMap((place) => Object.entries(place))
    .filter(([key]) => !path || key.split('.', 1)[0] === steps[0])
    .map(([key, value]) => key.split('.').reduceRight((inner, step) => ({ [step]: inner }), value))
    .reduce(merged, {});
  return structuredClone(
    steps.reduce((value, step) => Object.getOwnPropertyDescriptor(asSchema(value), step)?.value, tree),
  );
}

const inForce = (path: string, { defaults, user, workspace }: Configuration): unknown =>
  valueAt(path, defaults, user, workspace);

export function createConfiguration({
  app,
  start,
  changed,
  update,
}: Runtime): Pick<typeof vscode.workspace, 'getConfiguration' | 'onDidChangeConfiguration'> {
  const changes = new EventEmitter<vscode.ConfigurationChangeEvent>();
  changed.event(({ configuration: before }) => {
    const now = start.configuration;
    if (!isDeepStrictEqual(before, now))
      changes.fire({ affectsConfiguration: (path) => !isDeepStrictEqual(inForce(path, before), inForce(path, now)) });
  });
  return {
    onDidChangeConfiguration: changes.event,
    getConfiguration: (section) => {
      const keyOf = (name: string): string => [section, name].filter(Boolean).join('.');
      const get = (name: string, fallback?: unknown): unknown => {
        const value = inForce(keyOf(name), start.configuration);
        return value === undefined ? fallback : value;
      };
      const methods = {
        get,
        has: (name: string) => get(name) !== undefined,
        inspect: (name: string) => {
          const [key, { defaults, user, workspace }] = [keyOf(name), start.configuration];
          return {
            key,
            defaultValue: valueAt(key, defaults),
            globalValue: valueAt(key, user),
            workspaceValue: valueAt(key, workspace),
          };
        },
        update: async (name: string, value: unknown, target?: number | boolean | null) => {
          const scope = target === true || target === GLOBAL_TARGET ? 'user' : 'workspace';
          update({ configuration: await app.ask('setSetting', { scope, key: keyOf(name), value }) });
        },
      };
      return { ...asSchema(get('')), ...methods } as vscode.WorkspaceConfiguration;
    },
  };
}
