import { UriTemplate } from '@modelcontextprotocol/sdk/shared/uriTemplate.js';
import type { ServerCapabilities } from '@modelcontextprotocol/sdk/types.js';
import { z } from 'zod';
import type { Resource } from '../../../preload/contract/mcp.ts';
import { firstMistake } from '../../settings/first-mistake.ts';
import type { Listing } from './cache.ts';
import { optionalText, parseAnswer } from './content.ts';
import { excerpt, reason } from './failures.ts';
import type { Limits } from './limits.ts';

export interface Lister {
  request: (method: string, params?: Record<string, unknown>) => Promise<unknown>;
  limits: Limits;
}

const hint = z.boolean().optional().catch(undefined);
const named = { name: z.string().min(1), description: z.string().catch('') };
const tool = z.object({
  ...named,
  title: optionalText,
  inputSchema: z
    .record(z.string(), z.unknown())
    .refine(({ type = 'object' }) => [type].flat().includes('object'), 'its type is not "object"')
    .nullish(),
  annotations: z.object({ title: optionalText, readOnlyHint: hint, openWorldHint: hint }).catch({}),
  execution: z.object({ taskSupport: optionalText }).catch({}),
});
const prompt = z.object({
  ...named,
  arguments: z.array(z.object({ ...named, required: z.boolean().catch(false) })).catch([]),
});
const resource = z.object({ ...named, uri: z.string() });
const template = z.object({ ...named, uriTemplate: z.string() }).transform(({ uriTemplate: uri, ...rest }, context) => {
  try {
    return { ...rest, uri, variables: new UriTemplate(uri).variableNames };
  } catch (error) {
    context.addIssue(reason(error));
    return z.NEVER;
  }
});
const page = z.looseObject({ nextCursor: optionalText });

/** Reads every page. An entry that is malformed costs only itself, and a notice. */
async function list<T>(
  { request, limits }: Lister,
  [method, key]: [string, string],
  schema: z.ZodType<T>,
  notices: string[],
): Promise<T[]> {
  const entries: T[] = [];
  const cursors = new Set<string>();
  for (let cursor: string | undefined, count = 0; ;) {
    const answer = parseAnswer(page, await request(method, cursor ? { cursor } : undefined));
    const found = parseAnswer(z.array(z.unknown()), answer[key] ?? []);
    for (const raw of found.slice(0, limits.entries - count)) {
      const { data, error } = schema.safeParse(raw);
      if (error) notices.push(`Left out ${nameOf(raw)} of its ${key}: ${firstMistake(error)}.`);
      else entries.push(data);
    }
    count += found.length;
    cursor = answer.nextCursor;
    if (!cursor && count <= limits.entries) return entries;
    if (!cursor || count >= limits.entries || cursors.has(cursor) || cursors.add(cursor).size >= limits.pages) {
      notices.push(`Its list of ${key} is too long or has no end, and was cut.`);
      return entries;
    }
  }
}

function nameOf(entry: unknown): string {
  const name = z.object(named).safeParse(entry).data?.name;
  return name ? `"${excerpt(name, 100)}"` : 'a nameless entry';
}

/** The first of each name. */
function unique<T extends { name: string }>(entries: T[], notices: string[]): T[] {
  return [...Map.groupBy(entries, ({ name }) => name)].flatMap(([name, same]) => {
    if (same.length > 1) notices.push(`"${name}" is listed more than once, and the first is used.`);
    return same.slice(0, 1);
  });
}

export async function listAll(lister: Lister, offers: ServerCapabilities, isRemote: boolean): Promise<Listing> {
  const notices: string[] = [];
  const withoutPrompts = (error: unknown): [] => {
    notices.push(`Its prompts could not be listed: ${reason(error)}`);
    return [];
  };
  const [tools, prompts] = await Promise.all([
    offers.tools ? list(lister, ['tools/list', 'tools'], tool, notices) : [],
    offers.prompts ? list(lister, ['prompts/list', 'prompts'], prompt, notices).catch(withoutPrompts) : [],
  ]);
  return {
    tools: unique(tools, notices).map(({ name, description, inputSchema, annotations, execution, ...rest }) => {
      const title = rest.title ?? annotations.title;
      return {
        name,
        ...(title && { title }),
        description,
        inputSchema: inputSchema ?? { type: 'object' },
        claimsReadOnly: annotations.readOnlyHint ?? false,
        openWorld: annotations.openWorldHint ?? isRemote,
        isTask: execution.taskSupport === 'required',
      };
    }),
    prompts: unique(prompts, notices),
    hasResources: offers.resources !== undefined,
    notices,
  };
}

export async function listResources(lister: Lister, notices: string[]): Promise<Resource[]> {
  const lists = await Promise.allSettled([
    list(lister, ['resources/list', 'resources'], resource, notices),
    list(lister, ['resources/templates/list', 'resourceTemplates'], template, notices),
  ]);
  // Many servers implement only one of the two.
  const failures = lists.filter((each) => each.status === 'rejected');
  if (failures.length === lists.length) throw failures[0]?.reason;
  notices.push(...failures.map((failure) => `Some resources could not be listed: ${reason(failure.reason)}`));
  return lists.flatMap((each): Resource[] => (each.status === 'fulfilled' ? each.value : []));
}

export function expand(uri: string, values: Record<string, string> | undefined): string {
  return values && UriTemplate.isTemplate(uri) ? new UriTemplate(uri).expand(values) : uri;
}
