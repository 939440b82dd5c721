import { z } from 'zod';
import type { Remote } from './server-types.ts';

const text = z.union([z.string(), z.number(), z.boolean()], { error: 'expected text' }).transform(String);

/** By their letters alone, since each app spells them in its own way. */
const TYPES: Record<string, 'stdio' | 'http' | 'sse'> = {
  stdio: 'stdio',
  local: 'stdio',
  http: 'http',
  streamablehttp: 'http',
  remote: 'http',
  sse: 'sse',
};

const type = z
  .string()
  .transform((written) => TYPES[written.toLowerCase().replace(/[^a-z]/g, '')])
  .pipe(z.enum(['stdio', 'http', 'sse'], { error: 'expected "stdio", "http" or "sse"' }));

const address = z
  .string()
  .trim()
  .regex(/^(https?:\/\/\S|\$\{)/i, 'expected an address that starts with http:// or https://');

const written = z.object(
  {
    type: type.optional(),
    transport: type.optional(),
    transportType: type.optional(),
    command: z.union([z.string().trim().min(1), z.array(z.string()).min(1)], { error: 'expected text' }).optional(),
    args: z.array(text, { error: 'expected a list, such as ["-y", "name"]' }).default([]),
    cwd: z.string().optional(),
    env: z.record(z.string(), text.nullable()).optional(),
    environment: z.record(z.string(), text.nullable()).optional(),
    envFile: z.string().optional(),
    url: address.optional(),
    serverUrl: address.optional(),
    httpUrl: address.optional(),
    headers: z.record(z.string(), text).optional(),
    requestInit: z.object({ headers: z.record(z.string(), text).optional() }).optional(),
    oauth: z
      .object({
        clientId: z.string().optional(),
        clientSecret: z.string().optional(),
        scope: z.string().optional(),
        scopes: z.array(z.string()).optional(),
        callbackPort: z.int().min(1).max(65_535).optional(),
      })
      .or(z.boolean().transform(() => undefined))
      .optional(),
    tools: z.array(z.string()).optional(),
    disabled: z.boolean().optional(),
    enabled: z.boolean().optional(),
  },
  { error: 'expected an object with "command" or "url"' },
);

/** A server in one spelling, with its variables not yet filled in. It is valid as an entry of mcp.json. */
export type Definition = { tools?: string[]; disabled?: true } & (
  | {
      type: 'stdio';
      command: string;
      args: string[];
      cwd?: string;
      env: Record<string, string | null>;
      envFile?: string;
    }
  | Remote
);

/** Keys that Belay does not know belong to other apps. */
export const definition = written.transform((entry, context): Definition => {
  const url = entry.url ?? entry.serverUrl ?? entry.httpUrl;
  const named = entry.type ?? entry.transport ?? entry.transportType;
  const type = named ?? (url ? 'http' : 'stdio');
  const common = {
    tools: entry.tools?.includes('*') ? undefined : entry.tools,
    disabled: entry.disabled || entry.enabled === false || undefined,
  };
  const [command, ...leading] = [entry.command ?? []].flat();
  if (type === 'stdio' && command) {
    const { args, cwd, envFile, env = entry.environment ?? {} } = entry;
    return { type, command, args: [...leading, ...args], cwd, env, envFile, ...common };
  }
  if (type !== 'stdio' && url && (named || !command)) {
    const { scopes, ...oauth } = entry.oauth ?? {};
    const headers = entry.headers ?? entry.requestInit?.headers ?? {};
    return { type, url, headers, oauth: entry.oauth && { scope: scopes?.join(' '), ...oauth }, ...common };
  }
  const lacking = named ? `"${named === 'stdio' ? 'command' : 'url'}"` : 'either "command" or "url"';
  context.addIssue({ code: 'custom', message: `it needs ${lacking}` });
  return z.NEVER;
});

const option = z.union([
  z.string().transform((value) => ({ label: value, value })),
  z.object({ label: z.string(), value: z.string() }),
]);

export const inputDefinition = z.object({
  id: z.string().min(1),
  description: z.string().default(''),
  password: z.boolean().default(false),
  default: text.optional(),
  options: z.array(option).optional(),
});

/** Rewrites each text of a definition. `name` is the variable, header or option that the text is the value of. */
export function mapTexts(server: Definition, change: (text: string, name: string) => string): Definition {
  const table = <Table extends object>(entries: Table): Table =>
    Object.fromEntries(
      Object.entries(entries).map(([name, value]) => [name, typeof value === 'string' ? change(value, name) : value]),
    ) as Table;
  if (server.type !== 'stdio') {
    const { url, headers, oauth } = server;
    return { ...server, url: change(url, 'url'), headers: table(headers), oauth: oauth && table(oauth) };
  }
  const { command, args, cwd, env, envFile } = server;
  const optionBefore = (index: number): string => /^--?([\w-]+)$/.exec(args[index - 1] ?? '')?.[1] ?? '';
  return {
    ...server,
    ...table({ command, cwd, envFile }),
    args: args.map((argument, index) => change(argument, optionBefore(index))),
    env: table(env),
  };
}

export function textsOf(server: Definition): [text: string, name: string][] {
  const texts: [string, string][] = [];
  mapTexts(server, (text, name) => (texts.push([text, name]), text));
  return texts;
}
