import type { Location, LocationLink } from 'vscode-languageserver-protocol';
import { counted } from '../../../preload/contract/text.ts';
import { blindSpotFinder } from './blind-spots.ts';
import { linesOf } from './disk.ts';
import { serverFor } from './known-servers.ts';
import type { Job, Session } from './session.ts';
import { pathOf, uriOf } from './uris.ts';

/** Counted from 0, as in the protocol. */
export interface Place {
  path: string;
  line: number;
  character: number;
}

export interface Usages {
  definitions: Place[];
  implementations: Place[];
  references: Place[];
}

export interface Query {
  name: string;
  /** Where to look for the symbol. */
  files: readonly string[];
  /** Counted from 1. */
  line?: number;
}

const MAX_SYMBOLS = 5;
const MAX_TRIES = 100;

export const keyOf = ({ path, line, character }: Place): string => `${path}:${line}:${character}`;

/** Joins those that share a definition: one symbol can be found from several places, and by several servers. */
export function merged(found: readonly Usages[]): Usages[] {
  const symbols: Usages[] = [];
  for (const usages of found) {
    const keys = new Set(usages.definitions.map(keyOf));
    const same = symbols.find(({ definitions }) => definitions.some((place) => keys.has(keyOf(place))));
    if (!same) symbols.push({ ...usages });
    else for (const kind of ['implementations', 'references'] as const) same[kind] = same[kind].concat(usages[kind]);
  }
  return symbols;
}

function* occurrences({ name, line: wanted }: Query, files: readonly string[]): Generator<Place> {
  const word = new RegExp(`(?<![\\p{ID_Continue}$])${RegExp.escape(name)}(?![\\p{ID_Continue}$])`, 'gu');
  for (const path of files) {
    for (const [line, text] of linesOf(path).entries()) {
      if (wanted !== undefined && line !== wanted - 1) continue;
      for (const { index } of text.matchAll(word)) yield { path, line, character: index };
    }
  }
}

/**
 * The usages of each symbol that goes by a name. All the files that hold the name are opened first, since a server
 * searches only the projects that it has loaded.
 */
export function findUsages(
  session: Session,
  holdingName: readonly string[],
  query: Query,
  job: Job,
): Promise<{ symbols: Usages[]; gaps: string[] }> {
  const { spec, root } = session.launch;
  const { name, maxFiles } = spec;
  const holders = [...new Set([...query.files, ...holdingName.filter((path) => serverFor(path, [spec]))])];
  return session.use(job, async () => {
    const loaded = await session.load(holders.slice(0, maxFiles), job.signal);
    const { connection } = session;
    const ask = async (method: string, { path, ...position }: Place): Promise<Place[]> => {
      const params = { textDocument: { uri: uriOf(path) }, position, context: { includeDeclaration: true } };
      type Answer = Location | (Location | LocationLink)[] | null;
      const answer = await connection.tryRequest<Answer>(`textDocument/${method}`, params, job.signal);
      return [answer ?? []].flat().map((each) => {
        const [uri, { start }] = 'uri' in each ? [each.uri, each.range] : [each.targetUri, each.targetSelectionRange];
        return { path: pathOf(uri), line: start.line, character: start.character };
      });
    };

    let symbols: Usages[] = [];
    const gaps: string[] = [];
    const covered = new Set<string>();
    let tries = 0;
    for (const place of occurrences(
      query,
      loaded.filter((path) => query.files.includes(path)),
    )) {
      if (covered.has(keyOf(place))) continue;
      if (symbols.length === MAX_SYMBOLS || ++tries > MAX_TRIES) {
        gaps.push('More symbols may have this name. Give filePaths and line to choose one.');
        break;
      }
      const references = await ask('references', place);
      // In a comment or a string, the name leads nowhere. Some servers say that with an error.
      if (references.length === 0) continue;
      const definitions = await ask('definition', place);
      const implementations = connection.offers.implementationProvider ? await ask('implementation', place) : [];
      symbols = merged([...symbols, { definitions, implementations, references }]);
      for (const found of [...definitions, ...references]) covered.add(keyOf(found));
    }
    if (!connection.offers.referencesProvider) gaps.push(`${name} does not offer to find references.`);
    if (holders.length > loaded.length)
      gaps.push(`${name} was given ${loaded.length} of the ${counted(holders.length, 'file')} that hold the name.`);
    const spots = spec.blindSpots?.filter(({ losesImports }) => losesImports) ?? [];
    gaps.push(...new Set(loaded.flatMap(blindSpotFinder(spots, root)).map(({ text }) => text)));
    if (session.doubt) gaps.push(session.doubt);
    return { symbols, gaps };
  });
}
