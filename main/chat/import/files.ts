import { lstat } from 'node:fs/promises';
import { join, relative } from 'node:path';
import { messageOf } from '../../../preload/contract/errors.ts';
import type { LeftOut } from '../../../preload/contract/import.ts';
import { counted } from '../../../preload/contract/text.ts';
import { hide, tokensIn } from '../../mcp/tokens.ts';
import { findFiles } from '../../settings/customizations/find.ts';
import { MAX_FILES, MAX_TOTAL_BYTES } from '../../settings/customizations/limits.ts';
import { readText } from '../../settings/customizations/load.ts';
import { type Parsed, parseFile } from '../../settings/customizations/parse.ts';
import { placesOf, stepsTo } from '../../settings/customizations/places.ts';
import { lineAt, NOT_UTF8, UNDECODABLE } from '../../settings/jsonc-file.ts';
import { resolveSettings } from '../../settings/resolve.ts';
import { ALREADY_HERE, type Findings, mistake, sameAsIn, TOKENS_HIDDEN } from './findings.ts';
import { labelOf, type Source } from './sources.ts';

interface Read {
  /** From the folder, in which Belay keeps these files as VS Code does. */
  route: string;
  text: string;
  parsed: Parsed;
}

const NO_LAYER = { assignments: [], problems: [] };
const anyFile = (): boolean => true;

async function readFolder(folder: string, home: string): Promise<{ files: Read[]; leftOut: LeftOut[] }> {
  const defaults = resolveSettings({ user: NO_LAYER, workspace: NO_LAYER, policy: NO_LAYER }, []);
  const places = placesOf({ userData: folder, home }, null, defaults).places.filter(({ path }) =>
    stepsTo(folder, path),
  );
  const found = await Promise.all(places.map((place) => findFiles(place, anyFile, () => {})));
  const leftOut = found.flatMap(({ problems }) => problems.map(mistake));
  const files: Read[] = [];
  let size = 0;
  for (const source of found.flatMap(({ sources }) => sources)) {
    const { path } = source;
    if (files.length >= MAX_FILES || size > MAX_TOTAL_BYTES) {
      const why = `Only ${counted(MAX_FILES, 'file')} or ${MAX_TOTAL_BYTES / 1024 ** 2} MB are read.`;
      leftOut.push({ what: `${path} and the files after it`, why });
      break;
    }
    try {
      const { text, intact } = await readText(source, anyFile);
      size += text.length;
      if (intact) files.push({ route: relative(folder, path), text, parsed: await parseFile(text, source) });
      else leftOut.push({ what: path, line: lineAt(text, text.indexOf(UNDECODABLE)), why: NOT_UTF8 });
    } catch (error) {
      leftOut.push({ what: path, why: `It cannot be read: ${messageOf(error)}.` });
    }
  }
  return { files, leftOut };
}

/** Of two that have one name, Belay uses only one. */
function namesIn({ toolSets = [], prompts = [], agents = [] }: Parsed): string[] {
  return Object.entries({ 'tool set': toolSets, prompt: prompts, agent: agents }).flatMap(([kind, list]) =>
    list.map(({ name }) => `${kind} ${name}`),
  );
}

/** Gives a function that plans the tool sets, prompts, agents and instructions of one source after another. */
export async function filesPlanner(userData: string, home: string): Promise<(source: Source) => Promise<Findings>> {
  const { files: own } = await readFolder(userData, home);
  const ownTexts = new Map(own.map(({ route, text }) => [route, text]));
  const ownNames = new Set(own.flatMap(({ parsed }) => namesIn(parsed)));
  const offered = new Map<string, { text: string; label: string }[]>();

  const obstacle = async ({ route, text, parsed }: Read, slot: string): Promise<string | undefined> => {
    if (ownTexts.get(route) === text) return ALREADY_HERE;
    if (await lstat(join(userData, route)).catch(() => undefined))
      return 'You have another file of this name in Belay, which stays.';
    const taken = namesIn(parsed).find((name) => ownNames.has(name));
    if (taken) return `It could take the place of your ${taken}.`;
    const twin = offered.get(slot)?.find((other) => other.text === text);
    return twin && sameAsIn(twin.label);
  };

  return async (source) => {
    const { files, leftOut } = await readFolder(source.folder, home);
    const found: Findings = { items: [], leftOut };
    for (const file of files) {
      const { route: name, text: whole, parsed } = file;
      // Some file systems ignore case.
      const slot = `file ${name.normalize().toLowerCase()}`;
      const why = await obstacle(file, slot);
      if (why) {
        leftOut.push({ what: name, why });
        continue;
      }
      const rivals = offered.get(slot) ?? [];
      const cautions = [
        ...(rivals.length > 0 ? ['Another file of this name is offered above. You can take one of them.'] : []),
        ...parsed.problems.map(({ line, message }) => `Line ${line}: ${message}`),
      ];
      // An agent's front matter can configure servers.
      const text = /^mcp-?servers\s*:/im.test(whole) ? hide(whole, tokensIn(whole, '')) : whole;
      const notes = text === whole ? cautions : [...cautions, TOKENS_HIDDEN];
      const target = join(userData, name);
      found.items.push({ kind: 'file', name, target, text, slot, notes, ticked: cautions.length === 0, change: whole });
      offered.set(slot, [...rivals, { text: whole, label: labelOf(source) }]);
    }
    return found;
  };
}
