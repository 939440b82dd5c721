import { basename, join } from 'node:path';
import { getNodeValue } from 'jsonc-parser';
import { z } from 'zod';
import type { ExtensionInfo } from '../../preload/contract/extensions.ts';
import { asList, asSchema, isRecord } from '../../preload/contract/json-schema.ts';
import { firstMistake } from '../settings/first-mistake.ts';
import { readJsonc } from '../settings/jsonc-file.ts';

const text = z.string().catch('');
const when = z.string().optional().catch(undefined);
const idPart = z.string().regex(/^[a-z\d][\w-]*$/i, 'it takes letters, digits, - and _');

const header = z.object({
  name: idPart,
  publisher: idPart.default('local'),
  version: text,
  displayName: text,
  description: text,
  main: z.string().optional(),
  browser: z.string().optional().catch(undefined),
  extensionDependencies: z.array(z.string()).catch([]),
});

const tool = z.object({
  name: z.string().regex(/^[\w-]+$/, 'it takes letters, digits, - and _'),
  displayName: text,
  modelDescription: z.string(),
  userDescription: text,
  toolReferenceName: text,
  inputSchema: z.record(z.string(), z.unknown()).default({}),
  tags: z.array(z.string()).catch([]),
  when,
});

const participant = z.object({
  id: z.string(),
  name: z.string().regex(/^[\p{L}\p{N}_.-]+$/u, 'it must be one word'),
  description: text,
  isSticky: z.boolean().catch(false),
  commands: z.array(z.object({ name: z.string(), description: text, when })).catch([]),
  when,
});

const command = z.object({ command: z.string(), title: z.string(), category: text, enablement: when });

const EMPTY_VALUES: Record<string, unknown> = {
  boolean: false,
  number: 0,
  integer: 0,
  string: '',
  array: [],
  object: {},
};

const USED = new Set([
  'languageModelTools',
  'chatParticipants',
  'commands',
  'configuration',
  'configurationDefaults',
  'authentication',
  'menus',
]);

export interface Manifest {
  info: ExtensionInfo;
  folder: string;
  main: string | undefined;
  /** With its `%key%` strings filled in. */
  json: Record<string, unknown>;
  tools: z.infer<typeof tool>[];
  participants: z.infer<typeof participant>[];
  commands: { id: string; title: string; when: (string | undefined)[] }[];
  /** By the key of a setting. */
  defaults: Record<string, unknown>;
  /** The settings that it declares, and whether a workspace may set each. */
  settings: Map<string, boolean>;
}

function readObject(path: string): Record<string, unknown> | undefined {
  const { root, error } = readJsonc(path);
  if (error) throw new Error(`Line ${error.line} of its ${basename(path)}: ${error.message}.`);
  return root && (getNodeValue(root) as Record<string, unknown>);
}

function translated(json: Record<string, unknown>, strings: Record<string, unknown>): Record<string, unknown> {
  return JSON.parse(JSON.stringify(json), (_key, value: unknown) => {
    const entry = typeof value === 'string' && /^%.+%$/.test(value) ? strings[value.slice(1, -1)] : undefined;
    return (isRecord(entry) ? entry.message : entry) ?? value;
  }) as Record<string, unknown>;
}

/** Throws if the folder holds no extension. A faulty contribution costs only itself. */
export function readManifest(folder: string): Manifest {
  const written = readObject(join(folder, 'package.json'));
  if (!written) throw new Error('It has no package.json, so it is no extension.');
  const json = translated(written, readObject(join(folder, 'package.nls.json')) ?? {});
  if (!json.contributes && !asSchema(json.engines).vscode)
    throw new Error('Its package.json has neither "engines.vscode" nor "contributes", so it is no extension.');
  const { data: head, error } = header.safeParse(json);
  if (!head) throw new Error(`Its package.json has a mistake in ${firstMistake(error)}.`);

  const contributes = asSchema(json.contributes);
  const caveats: string[] = [];
  const entries = <Entry>(kind: string, type: z.ZodType<Entry>): Entry[] =>
    [contributes[kind] ?? []].flat().flatMap((entry, index) => {
      const parsed = type.safeParse(entry);
      if (!parsed.success)
        caveats.push(`Entry ${index + 1} of ${kind} is left out, for its ${firstMistake(parsed.error)}.`);
      return parsed.success ? [parsed.data] : [];
    });
  const tools = [...new Map(entries('languageModelTools', tool).map((each) => [each.name, each])).values()];
  const participants = entries('chatParticipants', participant);
  const inPalette = asList(asSchema(contributes.menus).commandPalette).map(asSchema);
  const commands = entries('commands', command).map(({ command: id, title, category, enablement }) => ({
    id,
    title: `${category || head.displayName || head.name}: ${title}`,
    when: [enablement, when.parse(inPalette.find((item) => item.command === id)?.when)],
  }));
  const declared = [contributes.configuration]
    .flat()
    .flatMap((section) => Object.entries(asSchema(asSchema(section).properties)))
    .map(([key, value]) => [key, asSchema(value)] as const);

  const main = head.main ?? head.browser;
  const unused = Object.keys(contributes).filter((kind) => !USED.has(kind));
  if (!main) caveats.push('It has no code to run.');
  if (tools.length + participants.length === 0) caveats.push('It has no tools and no chat participants.');
  if (unused.length > 0) caveats.push(`Belay does not use its ${unused.join(', ')}.`);
  if (head.extensionDependencies.length > 0)
    caveats.push(`It expects ${head.extensionDependencies.join(', ')}, which it cannot reach in Belay.`);

  return {
    info: {
      id: `${head.publisher}.${head.name}`.toLowerCase(),
      title: head.displayName || head.name,
      version: head.version,
      description: head.description,
      tools: tools.map((each) => ({
        name: each.toolReferenceName || each.name,
        description: each.userDescription || each.modelDescription,
      })),
      participants,
      commands: commands.map(({ id, title }) => ({ id, title })),
      caveats,
    },
    folder,
    main,
    json,
    tools,
    participants,
    commands,
    defaults: {
      ...Object.fromEntries(
        declared.map(([key, schema]) => [
          key,
          'default' in schema ? schema.default : (EMPTY_VALUES[String([schema.type].flat()[0])] ?? null),
        ]),
      ),
      ...asSchema(contributes.configurationDefaults),
    },
    settings: new Map(declared.map(([key, { scope }]) => [key, scope !== 'application' && scope !== 'machine'])),
  };
}
