import { findNodeAtLocation, getNodeValue, type JSONPath, type Node } from 'jsonc-parser';
import { isRecord } from '../../preload/contract/json-schema.ts';
import type { SettingChange } from '../../preload/contract/settings-screen.ts';
import { assertEditable, rewriteJsonc, withValue } from './jsonc-file.ts';
import { moveProperty, renameProperty } from './jsonc-order.ts';
import { checkValue, placesOfSetting } from './layer.ts';
import { identify } from './resolve.ts';
import { declarations } from './schema.ts';
import type { SettingsFiles } from './settings-files.ts';

/** Returns the value as it will be read. */
function admit(files: SettingsFiles, root: string | null, change: SettingChange): unknown {
  const { key, entry, source, value } = change;
  const declaration = declarations.get(key);
  if (declaration?.table !== (entry !== undefined)) throw new Error(`${key} is no such setting.`);
  if (value === undefined) return undefined;
  if (files.layers(root).policy.assignments.some((managed) => managed.key === key && managed.entry === entry))
    throw new Error('Your organisation’s policy sets this.');
  if (source === 'workspace' && !declaration.workspace) throw new Error('Only your own settings can set this.');
  const dead = entry === undefined ? undefined : entry.trim() ? declaration.checkEntry?.(entry) : 'it is empty';
  if (dead) throw new Error(`${JSON.stringify(entry)} cannot work: ${dead}.`);
  const checked = checkValue(declaration, undefined, value);
  if (checked.mistake) throw new Error(checked.mistake);
  return checked.value;
}

/** The screen never had the fields that only other programs read, such as the `icon` of a terminal profile. */
function withForeignFields({ key, value }: SettingChange, node: Node | undefined): unknown {
  const written: unknown = node && getNodeValue(node);
  const read = declarations.get(key)?.type.safeParse(written).data;
  if (!isRecord(written) || !isRecord(read) || !isRecord(value)) return value;
  const kept = Object.entries(written).filter(([name]) => !Object.hasOwn(read, name) || Object.hasOwn(value, name));
  return { ...Object.fromEntries(kept), ...value };
}

/**
 * Makes one change from the settings screen. It goes where the file already has the setting, and a new entry goes last.
 * What the user writes into a workspace's file, they have also accepted.
 */
export async function changeSetting(
  files: SettingsFiles,
  root: string | null,
  path: string,
  change: SettingChange,
): Promise<void> {
  const { key, entry, source, value, replaces } = change;
  const read = admit(files, root, change);
  await rewriteJsonc(path, (file) => {
    const standing = placesOfSetting(file.root, key, replaces ?? entry);
    for (const keys of standing) assertEditable(file, keys);
    if (value === undefined) return standing.reduce((text, keys) => withValue(text, keys, undefined), file.text);
    if (entry !== undefined && entry !== replaces && placesOfSetting(file.root, key, entry).length > 0)
      throw new Error(`${JSON.stringify(entry)} is already there. Edit that one.`);
    const keys = standing.at(-1);
    if (keys) {
      const node = file.root && findNodeAtLocation(file.root, keys);
      const changed = withValue(file.text, keys, withForeignFields(change, node));
      return entry === undefined || entry === replaces ? changed : renameProperty(changed, keys, entry);
    }
    if (entry === undefined) return withValue(file.text, [key], value);
    const added: JSONPath = [...(placesOfSetting(file.root, key).at(-1) ?? [key]), entry];
    assertEditable(file, added);
    return withValue(file.text, added, value, 'last');
  });
  if (!root || source !== 'workspace') return;
  // Or a rule that the user took out would apply again, unasked, when a pull brings it back.
  await files.accept(root, [], [{ key, entry: replaces ?? entry }]);
  const written = identify({ key, entry, value: read });
  await files.accept(
    root,
    files.read(root).pending.filter((each) => identify(each) === written),
  );
}

export function moveEntry(path: string, key: string, entry: string, by: number): Promise<void> {
  return rewriteJsonc(path, (file) => {
    const keys = placesOfSetting(file.root, key, entry).at(-1) ?? [key, entry];
    assertEditable(file, keys);
    return moveProperty(file.text, keys, by);
  });
}
