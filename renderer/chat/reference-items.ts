import { type Reference, referencesIn } from '../../preload/contract/references.ts';
import type { ToolCatalog, ToolGroup } from '../../preload/contract/tools.ts';

export const GROUP_ICONS: Record<ToolGroup['kind'], string> = {
  'built-in': 'library',
  server: 'plug',
  extension: 'extensions',
  set: 'layers',
};

/** Longer than any name or path, and short enough to search at each key. */
const MAX_TYPED = 500;
const TYPED = /#(?:(?<kind>tool|file):)?(?:"(?<quoted>[^"\n]*)|(?<bare>[^\s#"]*))$/i;

/** The reference that ends at the caret, as far as it has been typed. */
export function referenceAt(text: string, caret: number): Reference | undefined {
  const before = text.slice(0, caret);
  const { 0: typed, groups: { kind, quoted, bare = '' } = {} } = TYPED.exec(before.slice(-MAX_TYPED)) ?? { 0: '' };
  if (!typed || (!kind && /^\d+$/.test(bare))) return undefined;
  const index = caret - typed.length;
  const name = quoted ?? bare;
  // With a letter more, it must read as a reference, also if code that is open here were closed.
  const whole = `${before}x${quoted === undefined ? '' : '"'}`;
  const reads = (rest: string): boolean =>
    referencesIn(whole + rest).some((found) => found.index === index && found.name.startsWith(`${name}x`));
  if (!reads(text.slice(caret)) || !reads('`')) return undefined;
  return { name, kind: kind?.toLowerCase() as Reference['kind'], index };
}

export interface Named {
  name: string;
  /** In lower case: the name, and others that it is found by. */
  keys: string[];
}

export function referable({ groups, tools }: ToolCatalog): (Named & { detail: string; icon: string })[] {
  const entries = [
    ...groups.map((group) => ({ ...group, name: group.label, icon: group.icon ?? GROUP_ICONS[group.kind] })),
    ...tools.filter((tool) => !tool.unavailable).map((tool) => ({ ...tool, icon: 'tools' })),
  ];
  return entries.map(({ reference, name, description, icon }) => ({
    name: reference,
    keys: [reference.toLowerCase(), name.toLowerCase()],
    detail: description,
    icon,
  }));
}

/** Lower is better: the whole name, its start, the start of a word in it, any other part. */
function rankOf(key: string, query: string): number {
  const at = key.indexOf(query);
  if (at < 0) return Infinity;
  if (at === 0) return key === query ? 0 : 1;
  return '/_-. '.includes(key.charAt(at - 1)) ? 2 : 3;
}

/** Among equals the shorter name comes first. With nothing typed, the order stays. */
export function bestMatches<Item extends Named>(items: readonly Item[], typed: string, limit: number): Item[] {
  if (!typed) return items.slice(0, limit);
  const query = typed.toLowerCase();
  return items
    .map((item) => ({ item, rank: Math.min(...item.keys.map((key, index) => rankOf(key, query) + index / 2)) }))
    .filter(({ rank }) => rank < Infinity)
    .toSorted((a, b) => a.rank - b.rank || a.item.name.length - b.item.name.length)
    .slice(0, limit)
    .map(({ item }) => item);
}
