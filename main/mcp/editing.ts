import { existsSync } from 'node:fs';
import type { JSONPath } from 'jsonc-parser';
import type { ServerDraft, ServerInput, ServerResponses } from '../../preload/contract/mcp.ts';
import { revokeServerApprovals } from '../approvals/saved.ts';
import { editJsonc } from '../settings/jsonc-file.ts';
import { type Addition, entryOf, planAddition } from './addition.ts';
import { configFiles, readConfig } from './config-file.ts';
import { type Entry, inputKey } from './entry.ts';
import { idPrefix } from './identity.ts';
import { warningsOf } from './review.ts';
import type { Servers } from './servers.ts';
import type { DeclaredInput } from './snippet.ts';
import { secretsInInput } from './tokens.ts';
import { namesOf } from './variables.ts';

function plan(servers: Servers, root: string | null, draft: ServerDraft): Addition & { file: string; group: string } {
  const files = configFiles(servers.services.userData, root);
  const own = files.pop() as string;
  const file = draft.inWorkspace ? (files.find(existsSync) ?? files[0]) : own;
  if (!file) throw new Error('No folder is open.');
  const { names, inputs, group, servers: present } = readConfig(file);
  const ids = [...inputs.map(({ id }) => id), ...present.flatMap(({ definition }) => namesOf(definition, 'input'))];
  // Other apps read only this key of .mcp.json.
  const isPortable = file.endsWith('.mcp.json') && names.length === 0;
  return { ...planAddition(draft, { names, ids }), file, group: isPortable ? 'mcpServers' : group };
}

export function previewAddition(
  servers: Servers,
  root: string | null,
  draft: ServerDraft,
): ServerResponses['mcp.preview'] {
  const { file, inputs, values, servers: added } = plan(servers, root, draft);
  const entries = Object.fromEntries(added.map(([name, server]) => [name, entryOf(server)]));
  const notes = [
    ...inputs.map(({ id }) =>
      values.has(id) ? `The token for ${id} stays out of the file.` : `You will be asked for ${id}.`,
    ),
    ...added.flatMap(([, server]) => warningsOf(server, ['env', 'config'])),
  ];
  return { file, notes: [...new Set(notes)], json: JSON.stringify(entries, null, 2) };
}

export async function addServers(servers: Servers, root: string | null, draft: ServerDraft): Promise<void> {
  const { file, group, inputs, values, servers: added } = plan(servers, root, draft);
  // Also clears what an earlier input of the same name has left.
  for (const input of inputs) await storeInput(servers, file, input, values.get(input.id));
  await editJsonc(file, [
    ...added.map(([name, server]): [JSONPath, unknown] => [[group, name], entryOf(server)]),
    ...inputs.map((input): [JSONPath, unknown] => [['inputs', -1], input]),
  ]);
  for (const { config } of servers.of(root).entries) {
    const shown = config.file === file && added.find(([name]) => name === config.name)?.[1];
    // The preview has shown all of it, except what an envFile holds.
    if (shown && config.inWorkspace && !('envFile' in shown && shown.envFile))
      await acceptServer(servers, config.key, config.fingerprint);
  }
  await servers.of(root).loadInputs();
  for (const entry of servers.of(root).entries)
    if (!entry.obstacle && entry.config.file === file && added.some(([name]) => name === entry.config.name))
      void entry.restart();
}

/** The user's own file, which is made if there is none. */
export async function ensureOwnFile({ services }: Servers): Promise<string> {
  const file = configFiles(services.userData, null)[0] as string;
  if (!existsSync(file)) await editJsonc(file, [[['servers'], {}]]);
  return file;
}

/** Accepts what the user was shown, which the file may no longer say. */
export function acceptServer({ services: { store } }: Servers, key: string, fingerprint: string): Promise<void> {
  return store.set('acceptedServers', { ...store.get('acceptedServers'), [key]: fingerprint });
}

/** The choice is the user's own, so it stays out of a file that a team may share, unless that file made it. */
export async function setEnabled({ services: { store } }: Servers, { config }: Entry, enabled: boolean): Promise<void> {
  const { key, file, group, name, definition } = config;
  const others = store.get('disabledServers').filter((other) => other !== key);
  if (enabled && definition.disabled)
    await editJsonc(
      file,
      ['disabled', 'enabled'].map((flag) => [[group, name, flag], undefined]),
    );
  await store.set('disabledServers', enabled ? others : [...others, key]);
}

/** Also forgets its sign-in, its acceptance, its approvals, and the inputs that nothing else uses. */
export async function removeServer(servers: Servers, entry: Entry): Promise<void> {
  const { store } = servers.services;
  const { key, file, group, name, inputs } = entry.config;
  // It fails if the address cannot be worked out, and then nobody has signed in there.
  await entry.signOut().catch(() => undefined);
  await editJsonc(file, [[[group, name], undefined]]);
  await revokeServerApprovals(store, idPrefix(key));
  for (const { id } of inputs) {
    const left = readConfig(file);
    // An entry with a mistake may use it too.
    if (left.problems.length > 0 || left.servers.some(({ definition }) => namesOf(definition, 'input').includes(id)))
      continue;
    await storeInput(servers, file, { id }, undefined);
    const index = left.inputs.findIndex((input) => input.id === id);
    if (index >= 0) await editJsonc(file, [[['inputs', index], undefined]]);
  }
  const { [key]: _accepted, ...others } = store.get('acceptedServers');
  await store.set('acceptedServers', others);
  await store.set(
    'disabledServers',
    store.get('disabledServers').filter((other) => other !== key),
  );
}

export async function setInputs(servers: Servers, { config }: Entry, values: Record<string, string>): Promise<void> {
  const given = config.inputs.filter(({ id }) => Object.hasOwn(values, id));
  const empty = given.find(({ id, password }) => password && !values[id]?.trim());
  if (empty) throw new Error(`Enter a value for ${empty.id}.`);
  for (const input of given) await storeInput(servers, config.file, input, values[input.id]);
  await servers.restartWhereInputsChanged();
}

/** Only secrets go to the keychain, so that the rest outlasts a restart on a system that has none. */
export async function storeInput(
  { services: { keychain, store } }: Servers,
  file: string,
  input: DeclaredInput | ServerInput,
  value: string | undefined,
): Promise<void> {
  const key = inputKey(file, input.id);
  const isPlain = value !== undefined && !secretsInInput(input, value).some(Boolean);
  await keychain.set(key, isPlain ? '' : (value ?? ''));
  const { [key]: _before, ...others } = store.get('serverInputs');
  await store.set('serverInputs', isPlain ? { ...others, [key]: value } : others);
}
