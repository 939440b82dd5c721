import { parse } from 'smol-toml';
import { z } from 'zod';

const table = z.record(z.string(), z.string()).optional();
const codexFile = z.object({
  mcp_servers: z.record(
    z.string(),
    z.looseObject({
      http_headers: table,
      env_http_headers: table,
      bearer_token_env_var: z.string().optional(),
      enabled_tools: z.array(z.string()).optional(),
    }),
  ),
});

export const CODEX_TABLE = /^[ \t]*\[mcp_servers[.\]]/m;

export function bearerFrom(variable: string | undefined): Record<string, string> {
  return variable ? { Authorization: `Bearer \${${variable}}` } : {};
}

/** The entries of Codex's config.toml, by name. */
export function fromCodex(text: string): object {
  const { data, error } = codexFile.safeParse(parse(text.slice(text.search(CODEX_TABLE))));
  if (error) throw new Error(z.prettifyError(error));
  const entries = Object.entries(data.mcp_servers).map(([name, entry]): [string, object] => {
    const named = Object.entries(entry.env_http_headers ?? {}).map(([header, variable]): [string, string] => [
      header,
      `\${${variable}}`,
    ]);
    const headers = { ...entry.http_headers, ...Object.fromEntries(named), ...bearerFrom(entry.bearer_token_env_var) };
    return [name, { ...entry, headers, tools: entry.enabled_tools }];
  });
  return Object.fromEntries(entries);
}
