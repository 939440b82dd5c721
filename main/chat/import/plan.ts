import { createHmac, randomBytes } from 'node:crypto';
import type { ImportSource } from '../../../preload/contract/import.ts';
import type { Backend } from '../backend.ts';
import { filesPlanner } from './files.ts';
import type { Planned } from './findings.ts';
import { serversPlanner } from './servers.ts';
import { settingsPlanner } from './settings.ts';
import { type Computer, findSources, labelOf } from './sources.ts';

export type Destination = Pick<Backend, 'userData' | 'settingsFiles' | 'servers'>;

export interface SourcePlan extends Omit<ImportSource, 'items'> {
  app: string;
  items: (Planned & { id: string })[];
}

/** An id covers tokens too, and a plain hash would let the window test guesses at them. */
const ID_KEY = randomBytes(32);

const opaque = (value: unknown): string => createHmac('sha256', ID_KEY).update(JSON.stringify(value)).digest('hex');

function idOf(folder: string, { name, target, change, widens }: Planned): string {
  return opaque([folder, name, target, change, widens]);
}

/** All that could be imported now. It only reads, and no item depends on which others are ticked. */
export async function planImport({ userData, settingsFiles }: Destination, computer: Computer): Promise<SourcePlan[]> {
  const planFiles = await filesPlanner(userData, computer.home);
  const [planSettings, planServers] = [settingsPlanner(settingsFiles), serversPlanner(userData)];
  const plans: SourcePlan[] = [];
  for (const source of findSources(computer)) {
    const { app, folder, isEditor, profile } = source;
    const found = isEditor
      ? [planServers(source), planSettings(source), await planFiles(source)]
      : [planServers(source)];
    // A profile holds for some work only, and what is imported holds for all.
    const items = found
      .flatMap((each) => each.items)
      .map((item) => ({ ...item, id: idOf(folder, item), ticked: item.ticked && profile === undefined }));
    plans.push({ app, label: labelOf(source), folder, items, leftOut: found.flatMap(({ leftOut }) => leftOut) });
  }
  return plans.filter(({ items, leftOut }) => items.length + leftOut.length > 0);
}

export function previewOf(plans: SourcePlan[]): ImportSource[] {
  return plans.map(({ label, folder, items, leftOut }) => ({
    label,
    folder,
    items: items.map(({ change: _change, ...shown }) => ({ ...shown, slot: opaque(shown.slot) })),
    leftOut,
  }));
}
