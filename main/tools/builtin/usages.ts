import { z } from 'zod';
import { counted } from '../../../preload/contract/text.ts';
import { linesOf } from '../../workspace/language/disk.ts';
import { configuredServers, serverFor } from '../../workspace/language/known-servers.ts';
import { describeGaps, firstOf, MAX_LINE } from '../../workspace/language/reports.ts';
import { findUsages, keyOf, merged, type Place, type Usages } from '../../workspace/language/usages.ts';
import { displayPath } from '../../workspace/paths.ts';
import { clipped } from '../../workspace/source-text.ts';
import { defineTool, firstLine } from '../tool.ts';
import { consulting, pathsInput, type Workspace } from './consulting.ts';

const MAX_PLACES = 200;

/** Models write `Cart<T>.total(cents)` or `(*Cart).total` for `total`. */
function bareName(written: string): string | undefined {
  let depth = 0;
  let name: string | undefined;
  // What follows the parameters and a space or a colon is the type of the result.
  for (const [token] of written.replace(/\)(?:\s|:\s|:[^:]).*/s, '').matchAll(/[-=]>|[(<>)]|[\p{ID_Continue}$]+/gu)) {
    if (token === '(' || token === '<') depth++;
    else if (token === ')' || token === '>') depth--;
    else if (depth === 0 && !token.endsWith('>')) name = token;
  }
  return name;
}

/** A place is listed once, under the first heading that fits. */
function sectionsOf(usages: Usages, { root, shows, hides }: Workspace): [heading: string, lines: string[]][] {
  const listed = new Set<string>();
  const texts = new Map<string, string[]>();
  const describe = ({ path, line }: Place): string => {
    const place = `${displayPath(path, root)}:${line + 1}`;
    if (!shows(path)) return `${place} (outside the workspace)`;
    if (!texts.has(path)) texts.set(path, linesOf(path));
    return `${place}: ${clipped(texts.get(path)?.[line]?.trim() ?? '', MAX_LINE)}`;
  };
  const list = (places: Place[]): string[] => {
    const fresh = places.filter((place) => !listed.has(keyOf(place)) && !hides(place.path));
    for (const place of fresh) listed.add(keyOf(place));
    return [...new Set(fresh.toSorted((a, b) => a.path.localeCompare(b.path) || a.line - b.line).map(describe))];
  };
  return [
    ['definition', list(usages.definitions)],
    ['implementation', list(usages.implementations)],
    ['reference', list(usages.references)],
  ];
}

export const listCodeUsages = defineTool({
  name: 'list_code_usages',
  references: ['search/usages'],
  description: 'List the definitions, implementations and references of a function, class, variable or other symbol.',
  readOnly: true,
  input: {
    symbolName: z.string().min(1).max(500),
    filePaths: pathsInput.describe('Where it is defined or used, if other symbols have its name'),
    line: z.int().min(1).optional().describe('Its line in that file'),
  },
  prepare: ({ symbolName, filePaths, line }, context) => {
    const name = bareName(symbolName);
    if (!name) throw new Error(`${symbolName} is not the name of a symbol.`);
    if (line && !filePaths?.length) throw new Error('line needs filePaths.');
    return consulting({ action: 'trace', subject: symbolName }, context, async (workspace) => {
      const named = filePaths?.length ? await workspace.code(filePaths, name) : undefined;
      const holders = await workspace.code(undefined, name);
      return {
        files: named?.files ?? holders.files.toSorted(),
        run: async (ask) => {
          const { answers, gaps } = await ask((session, files, job) =>
            findUsages(session, holders.files, { name, files, line }, job),
          );
          // Without filePaths, these files are among the gaps already.
          const specs = configuredServers(context.settings());
          const foreign = named
            ? holders.files.filter((path) => !serverFor(path, specs) && !named.files.includes(path))
            : [];
          const missed = [...(named?.gaps ?? []), ...gaps];
          if (foreign.length > 0) missed.push(['they hold the name, but have no language server', foreign]);
          const missing = [
            ...describeGaps('searched', missed, workspace.root),
            ...answers.flatMap((each) => each.gaps),
          ];
          if (answers.length === 0 && missed[0])
            return { status: 'error', text: missing.join('\n'), summary: { note: firstLine(missed[0][0]) } };

          const symbols = merged(answers.flatMap((each) => each.symbols)).map((usages) =>
            sectionsOf(usages, workspace),
          );
          const blocks = symbols.map((sections) =>
            sections
              .filter(([heading, lines]) => lines.length > 0 || heading === 'reference')
              .flatMap(([heading, lines]) => [`${counted(lines.length, heading)}:`, ...firstOf(lines, MAX_PLACES)])
              .join('\n'),
          );
          const where = named ? `in ${filePaths?.join(', ')}${line ? `, line ${line}` : ''}` : 'in the workspace';
          const body =
            blocks.join(`\n\nAnother symbol called ${name}:\n`) || `No symbol called ${name} was found ${where}.`;
          const places = symbols.flat().reduce((sum, [, lines]) => sum + lines.length, 0);
          const note = `${counted(places, 'place')}${missing.length > 0 ? ', perhaps more' : ''}`;
          return { text: [body, ...missing].join('\n'), summary: { note } };
        },
      };
    });
  },
});
