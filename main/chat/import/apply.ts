import { mkdir, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import type { JSONPath } from 'jsonc-parser';
import { messageOf } from '../../../preload/contract/errors.ts';
import type { ImportResponses } from '../../../preload/contract/import.ts';
import { storeInput } from '../../mcp/editing.ts';
import { editJsonc, readJsonc } from '../../settings/jsonc-file.ts';
import { placesOfSetting } from '../../settings/layer.ts';
import type { Planned } from './findings.ts';
import { type Destination, planImport } from './plan.ts';
import type { Computer } from './sources.ts';

type Edit = [keys: JSONPath, value: unknown];

/** The last match wins here, so imported rules go before the user's own. Everywhere else they go after. */
const LAST_WINS = 'chat.tools.edits.autoApprove';

async function writeSettings(file: string, items: Planned<'setting'>[]): Promise<void> {
  const { root } = readJsonc(file);
  const [before, after]: [Edit[], Edit[]] = [[], []];
  for (const [key, values] of Map.groupBy(items, ({ change }) => change.key)) {
    const entries = values.flatMap(({ change: { entry, value } }) =>
      entry === undefined ? [] : [[entry, value] as const],
    );
    const place = placesOfSetting(root, key).at(key === LAST_WINS ? 0 : -1);
    const edits = entries.map(([entry, value]): Edit => [[...(place ?? []), entry], value]);
    if (entries.length === 0) after.push([[key], values[0]?.change.value]);
    else if (!place) after.push([[key], Object.fromEntries(entries)]);
    else if (key === LAST_WINS) before.push(...edits.toReversed());
    else after.push(...edits);
  }
  if (after.length > 0) await editJsonc(file, after, 'last');
  if (before.length > 0) await editJsonc(file, before);
}

/** Inputs go first, since a server starts as soon as the file names it. */
async function writeServers({ servers }: Destination, file: string, items: Planned<'server'>[]): Promise<void> {
  const inputs = [...new Set(items.flatMap(({ change }) => change.inputs))];
  for (const { input, value } of inputs) await storeInput(servers, file, input, value);
  if (inputs.length > 0)
    await editJsonc(
      file,
      inputs.map(({ input }): Edit => [['inputs', -1], input]),
    );
  await editJsonc(
    file,
    items.map(({ name, change }): Edit => [[change.group, name], change.entry]),
    'last',
  );
}

async function writeNew({ target, change }: Planned<'file'>): Promise<void> {
  await mkdir(dirname(target), { recursive: true });
  await writeFile(target, change, { flag: 'wx' });
}

/** Plans again, and writes the items only if each is still what the preview showed. A file that fails costs only itself. */
export async function applyImport(
  destination: Destination,
  computer: Computer,
  ids: string[],
): Promise<ImportResponses['import.apply']> {
  const wanted = new Set(ids);
  const chosen = (await planImport(destination, computer)).flatMap(({ items }) =>
    items.filter(({ id }) => wanted.has(id)),
  );
  if (chosen.length !== wanted.size)
    throw new Error('A file has changed since the preview, so nothing was imported. Look over the new preview.');
  const rivals = [...Map.groupBy(chosen, ({ slot }) => slot).values()].find((items) => items.length > 1);
  if (rivals) throw new Error(`${rivals[0]?.name} is ticked twice. Nothing was imported.`);

  const outcome = { imported: 0, failures: [] as string[] };
  for (const [file, items] of Map.groupBy(chosen, ({ target }) => target)) {
    const [first] = items;
    try {
      if (first?.kind === 'file') await writeNew(first);
      else if (first?.kind === 'setting')
        await writeSettings(
          file,
          items.filter((item) => item.kind === 'setting'),
        );
      else
        await writeServers(
          destination,
          file,
          items.filter((item) => item.kind === 'server'),
        );
      outcome.imported += items.length;
    } catch (error) {
      outcome.failures.push(`${file} could not be written: ${messageOf(error)}`);
    }
  }
  return outcome;
}
