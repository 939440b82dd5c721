import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { planAddition } from './addition.ts';
import { mapTexts } from './definition.ts';
import { parseSnippet } from './snippet.ts';
import { expand } from './variables.ts';

const url = 'https://mcp.example.test/mcp';
const json = JSON.stringify;
const quote = (word: string) => `'${word.replaceAll("'", `'\\''`)}'`;
const plan = (text: string, more = {}, taken = { names: [] as string[], ids: [] as string[] }) =>
  planAddition({ text, name: '', pairs: '', ...more }, taken);

type Entry = { command: string; args: string[] };
const FORMS: Record<string, (entry: Entry) => string> = {
  servers: (entry) => json({ servers: { docs: entry } }),
  mcpServers: (entry) => json({ mcpServers: { docs: entry } }, null, 2).replaceAll('\n', '\r\n'),
  'the mcp wrapper': (entry) => json({ mcp: { servers: { docs: entry } } }),
  'a fragment': (entry) => `// add this\n"docs": ${json(entry)},\n...`,
  'a bare entry': (entry) => json({ name: 'docs', ...entry }),
  'a code fence': (entry) => `Add:\n\n\`\`\`json\n${json({ docs: entry }, null, 2)}\n\`\`\`\nDone.`,
  'claude mcp add': ({ command, args }) =>
    `$ claude mcp add -s user docs \\\n -- ${[command, ...args].map(quote).join(' ')}`,
  'claude mcp add-json': (entry) => `claude mcp add-json docs ${quote(json(entry))}`,
  'code --add-mcp': (entry) => `code --add-mcp ${quote(json({ name: 'docs', ...entry }))}`,
  'a vscode: link': (entry) => `vscode:mcp/install?${encodeURIComponent(json({ name: 'docs', ...entry }))}`,
  'an install button': (entry) =>
    `https://vscode.example.test/redirect/mcp/install?name=docs&config=${encodeURIComponent(json(entry))}`,
};

test.each(Object.keys(FORMS))('any arguments survive being pasted as %s', async (form) => {
  await fc.assert(
    fc.property(fc.array(fc.string(), { maxLength: 4 }), (args) => {
      expect(parseSnippet(FORMS[form]({ command: 'run', args })).servers).toMatchObject([
        ['docs', { command: 'run', args }],
      ]);
    }),
    { seed: 1, numRuns: 300 },
  );
});

test.each([
  [url, 'example', { type: 'http', url }],
  [
    'npx -y @acme/server-notes@latest ~/notes',
    'notes',
    { command: 'npx', args: ['-y', '@acme/server-notes@latest', '~/notes'] },
  ],
  ['`A=1 B="$HOME/x" uvx mcp-server-time`', 'time', { command: 'uvx', env: { A: '1', B: '${HOME}/x' } }],
  ['node C:\\tools\\notes\\index.js', 'notes', { args: ['C:\\tools\\notes\\index.js'] }],
  [
    `claude mcp add --transport sse a ${url} --header "X-Team: one"`,
    'a',
    { type: 'sse', url, headers: { 'X-Team': 'one' } },
  ],
  ['claude mcp add a -e A=1 B=2 --env=C=3 -- run -e x', 'a', { args: ['-e', 'x'], env: { A: '1', B: '2', C: '3' } }],
  ['claude mcp add a npx -y b', 'a', { command: 'npx', args: ['-y', 'b'] }],
  ['claude mcp add a npx -- -y b', 'a', { command: 'npx', args: ['-y', 'b'] }],
  [`codex mcp add a --url ${url}`, 'a', { url }],
  [`codex mcp add a --url ${url} --bearer-token-env-var X`, 'a', { url, headers: { Authorization: 'Bearer ${X}' } }],
  ['localhost:3000/mcp', 'localhost', { url: 'http://localhost:3000/mcp' }],
  ['{ "a": { "command": "npx -y b", "args": ["c"] } }', 'a', { command: 'npx', args: ['-y', 'b', 'c'] }],
  ['{ "a": { "command": "/My Apps/b" } }', 'a', { command: '/My Apps/b' }],
  ['{ "context_servers": { "a": { "command": { "path": "b", "args": ["c"] } } } }', 'a', { command: 'b', args: ['c'] }],
  ['Add this to your file:\n{ "a": { "command": "b" } }\nThen restart.', 'a', { command: 'b' }],
  ['{ "a": { "command": "b", "args": ["c...", ...] } }', 'a', { args: ['c...'] }],
  ['[mcp_servers.a]\ncommand = "b"\n[mcp_servers.a.env]\nC = "d"', 'a', { command: 'b', env: { C: 'd' } }],
  [`[mcp_servers.a]\nurl = "${url}"\nbearer_token_env_var = "X"`, 'a', { headers: { Authorization: 'Bearer ${X}' } }],
])('reads %s', (text, name, expected) => {
  expect(parseSnippet(text).servers).toMatchObject([[name, expected]]);
});

test.each([
  ['git clone a && run', 'one command'],
  ['pip install some-server', 'installs a server'],
  ['npx -y @smithery/cli@latest install a --client b', 'installs a server'],
  ['https://github.com/acme/server', 'a page about'],
  ['{\n"a": { “command”: "x" } }', 'Line 2'],
  ['{ "theme": "dark" }', 'No server'],
  ['{ "a": { "command": "x", "args": "y" } }', 'a: args'],
])('says what is wrong with %j', (text, message) => {
  expect(() => parseSnippet(text)).toThrow(message);
});

test.each([
  '<YOUR_TOKEN>',
  'YOUR_API_KEY',
  'your-key-here',
  'ghp_xxxxxxxx',
  'sk-...',
  '',
  '/path/to/files',
  'C:\\path\\to\\files',
])('the placeholder %j becomes an input without a value', (value) => {
  const { servers, values } = plan(json({ a: { command: 'x', env: { API_KEY: value } } }));
  expect(servers[0]?.[1]).toMatchObject({ env: { API_KEY: '${input:a-api-key}' } });
  expect(values.size).toBe(0);
});

test('a placeholder in a command line is no redirection', () => {
  expect(plan('claude mcp add a -- run --api-key <your key>').servers[0]?.[1]).toMatchObject({
    args: ['--api-key', '${input:a-api-key}'],
  });
});

test('what a shell would fill in becomes the workspace or an input, except in a script', () => {
  const { servers, inputs } = plan('run $(pwd) "$PWD/a" `pwd` --token $(gh auth token)');
  const folder = '${workspaceFolder}';
  expect(servers[0][1].args).toEqual([folder, `${folder}/a`, folder, '--token', '${input:server-token}']);
  expect(inputs).toMatchObject([{ id: 'server-token', password: true }]);
  expect(plan(`bash -c 'run $(date)'`).servers[0][1].args).toEqual(['-c', 'run $(date)']);
});

test('ordinary values and variables stay as they are', () => {
  const entry = {
    command: 'docker',
    args: ['-e', 'API_KEY', '--key', './a.pem'],
    env: { API_KEY: '${YOUR_KEY}', MAX_TOKENS: '100000' },
  };
  expect(plan(json(entry))).toMatchObject({ servers: [[expect.anything(), entry]], inputs: [] });
});

test('a pasted token stays out of the file, and is put back when the server starts', async () => {
  const places = [
    (token: string) => ({ command: 'x', env: { GITHUB_TOKEN: token } }),
    (token: string) => ({ command: 'x', env: { AUTH_HEADER: `Bearer ${token}` } }),
    (token: string) => ({ command: 'x', args: ['--api-key', token] }),
    (token: string) => ({ command: 'x', args: [`--access-token=${token}`] }),
    (token: string) => ({ command: 'x', args: ['--header', `Authorization: Bearer ${token}`] }),
    (token: string) => ({ command: 'x', args: [`postgres://me:${token}@db.test/shop`] }),
    (token: string) => ({ url, headers: { Authorization: `Bearer ${token}` } }),
    (token: string) => ({ url: `${url}?apiKey=${token}&a=1` }),
    (token: string) => ({ url, oauth: { clientSecret: token } }),
  ];
  await fc.assert(
    fc.property(fc.stringMatching(/^[0-9][A-W0-9a-w_.]{11,40}$/), fc.constantFrom(...places), (token, place) => {
      const { servers, inputs, values } = plan(json(place(token)));
      expect(json([servers, inputs])).not.toContain(token);
      expect(
        mapTexts(servers[0][1], (text) => expand(text, { root: null, input: (id) => values.get(id) })),
      ).toMatchObject(place(token));
    }),
    { seed: 1, numRuns: 400 },
  );
});

test('a snippet neither replaces a server nor gets the input of another', () => {
  const text = json({
    inputs: [{ id: 'pat', description: 'Token' }],
    servers: { a: { url, headers: { A: '${input:pat}' } } },
  });
  expect(plan(text, {}, { names: ['a'], ids: ['pat'] })).toMatchObject({
    servers: [['a-2', { headers: { A: '${input:pat-2}' } }]],
    inputs: [{ id: 'pat-2', description: 'Token' }],
  });
});

test('the form gives the name, and variables or headers', () => {
  expect(plan('run', { name: 'mine', pairs: 'A=1\n' }).servers).toMatchObject([['mine', { env: { A: '1' } }]]);
  expect(plan(url, { pairs: 'X-Team: a=b' }).servers[0]?.[1]).toMatchObject({ headers: { 'X-Team': 'a=b' } });
});
