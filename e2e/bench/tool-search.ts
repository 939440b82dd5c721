import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { type Searchable, ToolIndex } from '../../main/tools/search/tool-index.ts';
import { median, print } from './measure.ts';

const toolsFile = z
  .array(
    z.object({
      server: z.string(),
      name: z.string(),
      description: z
        .string()
        .nullish()
        .transform((text) => text ?? ''),
      inputSchema: z
        .record(z.string(), z.unknown())
        .nullish()
        .transform((schema) => schema ?? {}),
    }),
  )
  .min(1);
const tasksFile = z.array(z.object({ gold: z.array(z.string()).min(1), searches: z.array(z.string()) })).min(1);

function read<Content>(file: string, shape: z.ZodType<Content>): Content {
  try {
    return shape.parse(JSON.parse(new TextDecoder().decode(readFileSync(file))));
  } catch (error) {
    const reason = error instanceof z.ZodError ? z.prettifyError(error) : String(error);
    throw new Error(`${file} cannot be used: ${reason}`, { cause: error });
  }
}

function timed<Result>(job: () => Result): [Result, number] {
  const started = performance.now();
  return [job(), performance.now() - started];
}

/** Repeats the tools on further servers. That adds few new words, so as many different tools take somewhat longer. */
function grown(tools: readonly Searchable[], size: number): Searchable[] {
  return Array.from({ length: Math.ceil(size / tools.length) }, (_, copy) =>
    tools.map((tool) => ({ ...tool, server: `${tool.server}-${copy}` })),
  )
    .flat()
    .slice(0, size);
}

/**
 * Scores a folder with `tools.json`, a list of `{ server, name, description, inputSchema }`, and `tasks.json`, a list of
 * `{ gold, searches }`. Recall at k is the share of a task's gold names among the top k results of any of its searches,
 * averaged over tasks.
 */
export async function toolSearch(folder: string | undefined): Promise<void> {
  if (!folder) return console.log('  skipped: no folder with tools.json and tasks.json was given');
  const tools = read(join(folder, 'tools.json'), toolsFile);
  const tasks = read(join(folder, 'tasks.json'), tasksFile);
  const queries = tasks.flatMap(({ searches }) => searches);
  const first = timed(() => new ToolIndex(tools));
  const [, firstQuery] = timed(() => first[0].search(queries[0] ?? '', 10));

  for (const top of [3, 5, 10]) {
    let sum = 0;
    for (const { gold, searches } of tasks) {
      const found = new Set(searches.flatMap((query) => first[0].search(query, top)).map(({ name }) => name));
      const wanted = new Set(gold);
      sum += [...wanted].filter((name) => found.has(name)).length / wanted.size;
    }
    console.log(`recall@${top} ${(sum / tasks.length).toFixed(2)}`);
  }

  const report = (name: string, [index, time]: [ToolIndex<Searchable>, number]) => {
    print(`${name}: index`, time, 'ms');
    print(`${name}: query`, median(queries.map((query) => timed(() => index.search(query, 10))[1])), 'ms');
  };
  report(`${tools.length} tools, cold`, first);
  print(`${tools.length} tools, cold: first query`, firstQuery, 'ms');
  for (const size of [2000, 20_000]) {
    const many = grown(tools, size);
    report(
      `${size.toLocaleString('en')} tools`,
      timed(() => new ToolIndex(many)),
    );
  }
}
