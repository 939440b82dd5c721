import { delimiter, join, sep } from 'node:path';
import * as fc from 'fast-check';
import { afterAll, beforeEach, expect, test, vi } from 'vitest';
import { createScratch } from '../../e2e/support/scratch.ts';
import { editJsonc } from '../settings/jsonc-file.ts';
import { readConfig } from './config-file.ts';
import { definition } from './definition.ts';
import { identify } from './identity.ts';
import { reviewOf } from './review.ts';
import { resolveTarget } from './target.ts';

const scratch = createScratch();
const { root, home } = scratch;
const file = join(root, 'mcp.json');
beforeEach(() => {
  for (const name of ['HOME', 'USERPROFILE']) vi.stubEnv(name, home);
});
afterAll(scratch.remove);

function read(content: string | object) {
  scratch.write({ [file]: typeof content === 'string' ? content : JSON.stringify(content, null, 2) });
  return readConfig(file);
}
const names = (content: string | object) => read(content).servers.map(({ name }) => name);
const resolve = (entry: object, more = {}) =>
  resolveTarget(definition.parse(entry), { root, login: {}, withheld: [], ...more });
const url = 'http://127.0.0.1:1/mcp';

test.each([
  [
    { type: 'streamable-http', url },
    { type: 'http', url },
  ],
  [
    { type: 'streamableHttp', url },
    { type: 'http', url },
  ],
  [{ serverUrl: url }, { type: 'http', url }],
  [
    { httpUrl: url, disabled: true },
    { type: 'http', url, disabled: true },
  ],
  [
    { transport: 'SSE', url, tools: ['*'] },
    { type: 'sse', tools: undefined },
  ],
  [
    { type: 'local', command: ['node', 'a.js'], environment: { A: 1 } },
    { command: 'node', args: ['a.js'], env: { A: '1' } },
  ],
  [
    { command: 'node', args: [8080], gallery: true, dev: {} },
    { type: 'stdio', args: ['8080'] },
  ],
])('reads %j', (entry, expected) => {
  expect(read({ mcpServers: { a: entry } }).servers[0]?.definition).toMatchObject(expected);
});

test.each([
  ['{ "command": "x",\n"args": "-y" }', 4, 'args: expected a list'],
  ['{ "type": "ws", "url": "http://a" }', 3, 'type: expected "stdio"'],
  ['{ "url": "example.test" }', 3, 'http://'],
  ['{ "type": "http", "command": "x" }', 3, 'needs "url"'],
  ['{ "url": "http://a", "command": "x" }', 3, 'either'],
  ['"node"', 3, 'expected an object'],
  ['{ "command": "x"\n"args": [] }', 4, 'Comma expected'],
])('the mistake in %j costs only its server, and has its line', (entry, line, message) => {
  const text = `{ "servers": { // mine\n"a": { "command": "a" },\n"bad": ${entry},\n"b": { "command": "b" }, } }`;
  expect(names(text)).toEqual(['a', 'b']);
  expect(read(text).problems).toMatchObject([{ file, line, message: expect.stringContaining(message) }]);
});

test.each(['mcp', 'mcp_servers', 'MCPServers', 'server'])('servers under %s are reported, not silently lost', (key) => {
  expect(read({ [key]: { a: { command: 'a' } } }).problems[0]?.message).toContain('"mcpServers"');
});

test('any value as an entry is a server or a problem, and leaves its neighbour alone', async () => {
  const keys = fc.constantFrom('type', 'command', 'args', 'env', 'url', 'headers', 'oauth', 'tools', '__proto__');
  await fc.assert(
    fc.property(fc.oneof(fc.jsonValue(), fc.dictionary(keys, fc.jsonValue({ maxDepth: 1 }))), (odd) => {
      const { servers, problems } = read({ servers: { odd, good: { command: 'x' } } });
      expect(servers.at(-1)?.name).toBe('good');
      expect(servers.length + problems.length).toBe(2);
    }),
    { seed: 1, numRuns: 300 },
  );
});

test('removing servers in any order keeps the others and every comment', async () => {
  const all = ['a', 'b', 'c'];
  await fc.assert(
    fc.asyncProperty(
      fc.shuffledSubarray(all),
      fc.boolean(),
      fc.constantFrom('\n', '\r\n'),
      async (gone, trailing, end) => {
        const comma = (name: string) => (trailing || name !== 'c' ? ',' : '');
        const entries = all.map(
          (name) => `  // above ${name}${end}  "${name}": { "command": "x" }${comma(name)} // beside ${name}${end}`,
        );
        read(`{ "servers": {${end}${entries.join('')}} }`);
        await editJsonc(
          file,
          gone.map((name) => [['servers', name], undefined]),
        );
        expect(readConfig(file)).toMatchObject({ names: all.filter((name) => !gone.includes(name)), problems: [] });
        expect(scratch.read(file).match(/\/\/ /g)).toHaveLength(6);
      },
    ),
    { seed: 1, numRuns: 40 },
  );
});

test.each([
  ['${workspaceFolder}${pathSeparator}a', `${root}${sep}a`],
  ['${workspaceRoot}|${cwd}|${workspaceFolderBasename}', `${root}|${root}|project`],
  ['${userHome}', home],
  ['~/a', `${home}/a`],
  ['${env:SET}|${SET}|${env:UNSET}', 'yes|yes|'],
  ['${SET:-no}|${UNSET:-no}|${UNSET:-${SET}}', 'yes|no|yes'],
  ['${input:id}|${command:pick}|${config:a.b}', '<id>|<command:pick>|[a.b]'],
  ['$SET ${1} ${other:x}', '$SET ${1} ${other:x}'],
])('fills in %s', (argument, expected) => {
  const values = { login: { SET: 'yes' }, input: (id: string) => `<${id}>`, config: (key: string) => `[${key}]` };
  expect(resolve({ command: 'x', args: [argument] }, values)).toMatchObject({ args: [expected] });
});

test('a value is never taken for a variable', async () => {
  await fc.assert(
    fc.property(fc.array(fc.constantFrom('${', '}', 'env:', 'KEY', '$&', 'input:a')), (pieces) => {
      const values = { login: { KEY: 'secret' }, input: () => pieces.join('') };
      expect(resolve({ url, headers: { A: '${input:a}' } }, values)).toMatchObject({ headers: { A: pieces.join('') } });
    }),
    { seed: 1, numRuns: 300 },
  );
});

test('a start says which variable, folder or file is missing', () => {
  expect(() => resolve({ command: '${UNSET}' })).toThrow('UNSET, which is not set');
  expect(() => resolve({ command: '${workspaceFolder}/a' }, { root: null })).toThrow('needs an open folder');
  expect(() => resolve({ command: 'a', envFile: 'none.env' })).toThrow('none.env does not exist');
});

test('the environment is the login one, then envFile, then env, without provider keys that are not named', () => {
  scratch.write({ 'a.env': '\uFEFFB=file\r\nC=file' });
  const login = { A: 'login', B: 'login', GONE: 'x', ONE_KEY: '1', OTHER_KEY: '2', PATH: 'old' };
  const env = { C: 'env', GONE: null, ONE_KEY: '${env:ONE_KEY}', PATH: 'new' };
  expect(
    resolve({ command: 'x', cwd: 'sub', envFile: 'a.env', env }, { login, withheld: ['ONE_KEY', 'OTHER_KEY'] }),
  ).toEqual({
    type: 'stdio',
    command: 'x',
    args: [],
    cwd: join(root, 'sub'),
    env: { A: 'login', B: 'file', C: 'env', ONE_KEY: '1', PATH: `new${delimiter}old` },
  });
});

const review = (entry: object) => reviewOf(identify(read({ servers: { entry } }).servers[0], [], root, true));

test('a review shows what an envFile sets, and hides only its tokens', () => {
  scratch.write({ '.env': 'API_KEY=abc123def456\nNODE_OPTIONS=--require=./a.js\nGIT_ASKPASS=./ask.sh' });
  const shown = review({ command: 'node', args: ['a b'], envFile: '.env', env: { RUN: 'token=a.sh;more' } }).rows.map(
    ([, text]) => text,
  );
  expect(shown).toEqual(
    expect.arrayContaining([
      'node "a b"',
      'API_KEY=‹hidden›',
      'NODE_OPTIONS=--require=./a.js',
      'GIT_ASKPASS=./ask.sh',
      'RUN=token=a.sh;more',
    ]),
  );
});

test('a review names each variable that would be sent out, also inside a default', () => {
  const { warnings } = review({ url: `${url}?a=\${X:-\${AWS_KEY}}`, headers: { A: '${env:OPENAI_API_KEY}' } });
  expect(warnings.join()).toMatch(/sends.*AWS_KEY.*OPENAI_API_KEY/);
});

test('a variable that the entry or its envFile defines fills its arguments, and is not said to be inherited', () => {
  scratch.write({ '.env': 'TEAM=one' });
  const env = { AUTH: 'Bearer ${KEY}', LANG: '${LANG}.x' };
  const entry = { command: 'run', args: ['A:${AUTH}', '${TEAM}', '${LANG}'], envFile: '.env', env };
  expect(resolve(entry, { login: { KEY: 'k', LANG: 'C' } }).args).toEqual(['A:Bearer k', 'one', 'C.x']);
  expect(
    review(entry)
      .warnings.join()
      .match(/(?<=variable )\w+/g),
  ).toEqual(['KEY', 'LANG']);
});
