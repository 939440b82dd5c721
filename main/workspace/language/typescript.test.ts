import { rmSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { startBackend } from '../../../e2e/support/backend.ts';
import { monorepo } from '../../../e2e/support/projects.ts';

const [CART, CORE] = ['packages/app/cart.ts', 'packages/core/index.ts'];

async function start(files: Record<string, string | Buffer> = monorepo, settings = {}) {
  const harness = await startBackend({ files, settings });
  const chat = harness.newChat({ level: 'all' });
  const call = (tool: string, input: object = {}) => harness.call(chat, tool, input);
  return { ...harness, call, check: (...filePaths: string[]) => call('get_errors', { filePaths }) };
}

test('a type error across two packages is found, and a clean file is named as checked', async () => {
  const { call, check } = await start();
  expect(await call('get_errors')).toBe(
    `1 problem in 2 files checked (${CART}, ${CORE}).\n` +
      `${CART}:2:26: error: Argument of type 'string' is not assignable to parameter of type 'number'. [2345]`,
  );
  expect(await check(CORE)).toBe(`No problems in 1 file checked (${CORE}).`);
});

test('usages span packages from the first call, and pass over comments', async () => {
  const { call } = await start();
  expect(await call('list_code_usages', { symbolName: 'total()', filePaths: [CORE] })).toBe(
    `1 definition:\n${CORE}:2: export function total(cents: number): number {\n2 references:\n` +
      `${CART}:1: import { type Priced, total } from '@shop/core';\n${CART}:2: export const sum = total('12');`,
  );
  expect(await call('list_code_usages', { symbolName: 'Priced' })).toContain(
    `1 implementation:\n${CART}:3: export class`,
  );
  expect(await call('list_code_usages', { symbolName: 'absent' })).toMatch(/^No symbol called absent/);
});

test('symbols that share a name are kept apart, and a line chooses one', async () => {
  const { call } = await start({
    'a.ts': 'export const f = (id: number) => id;\nexport const g = (id: string) => id;',
  });
  expect(await call('list_code_usages', { symbolName: 'id' })).toMatch(/a\.ts:1[^]*Another symbol[^]*a\.ts:2/);
  expect(await call('list_code_usages', { symbolName: 'id', filePaths: ['a.ts'], line: 2 })).not.toContain('a.ts:1');
});

test('results follow other files that are changed, deleted, generated or installed', async () => {
  const { check, scratch } = await start({ ...monorepo, '.gitignore': 'dist\nnode_modules' });
  expect(await check(CART)).toContain('[2345]');
  scratch.write({ [CORE]: monorepo[CORE].replace('cents: number): number', 'cents: string): string') });
  expect(await check(CART)).toMatch(/^No problems/);
  rmSync(join(scratch.root, CORE));
  expect(await check(CART)).toContain("Cannot find module '@shop/core'");
  scratch.write({ [CART]: "export { a } from './dist/made';\nexport { b } from 'dep';" });
  expect(await check(CART)).toMatch(/^2 problems/);
  scratch.write({ 'packages/app/dist/made.ts': 'export const a = 1;' });
  expect(await check(CART)).toMatch(/^1 problem/);
  scratch.write({ 'node_modules/dep/index.d.ts': 'export const b: 1;' });
  expect(await check(CART)).toMatch(/^No problems/);
});

test('places are right with a byte-order mark, CRLF, emoji and a name that URIs must encode', async () => {
  const name = 'a b/[ü]#%41@.ts';
  const { call, check } = await start({
    [name]: "\uFEFF/*😀*/ export const né: number = '';\r\n/*😀*/ né.toFixed();\r\n",
  });
  expect(await check(name)).toContain(`${name}:1:21: error`);
  expect(await call('list_code_usages', { symbolName: 'né' })).toContain(
    `1 reference:\n${name}:2: /*😀*/ né.toFixed();`,
  );
});

test('secret files are left out, and a file outside the workspace gives only a location', async () => {
  const { call, check } = await start({
    'tsconfig.json': '{ "include": ["*.ts", ".aws/*.ts"] }',
    '../outside.ts': 'export const far = 1; // private words',
    '.aws/keys.ts': "import { far } from '../../outside';\nexport const key: string = far;",
    'a.ts': "import { far } from '../outside';\nfar.toFixed();",
  });
  const usages = await call('list_code_usages', { symbolName: 'far' });
  expect(usages).toContain('outside.ts:1 (outside the workspace)');
  expect(usages + (await check())).not.toMatch(/private words|keys\.ts/);
  expect(await check('.aws/keys.ts', '../outside.ts', 'gone.ts')).toMatch(
    /^Not checked.*secret.*\nNot checked.*outside the workspace\nNot checked.*does not exist$/,
  );
});

test('over the limit, the newest files are checked and the rest are named', async () => {
  const settings = { 'chat.languageServers': { typescript: { maxFiles: 1 } } };
  const { check, scratch } = await start({ ...monorepo, 'Main.java': '' }, settings);
  utimesSync(join(scratch.root, CART), 1, 1);
  const text = await check();
  expect(text).toContain(`No problems in 1 file checked (${CORE})`);
  expect(text).toContain(`Not checked, 1 file (${CART}): over the limit of 1 file`);
  expect(text).toContain('Not checked, 1 file (Main.java): no language server is set up for .java files');
});

test('an edit reports only the problems that it introduced, also in importers, and starts no server', async () => {
  const { call, check, backend, scratch } = await start();
  const edit = (filePath: string, oldString: string, newString: string) =>
    call('replace_string_in_file', { filePath, oldString, newString });
  expect(await edit(CART, '=> 1', '=> 2')).toBe(`Edited ${CART} (+1 -1).`);
  expect(backend.languageServers.anyRunning(scratch.root)).toBe(false);
  await check();
  expect(await edit(CART, 'export const sum', "total('1');\nexport const sum")).toMatch(
    /\n1 new problem:\npackages\/app\/cart\.ts:2:7: error[^\n]*$/,
  );
  expect(await edit(CART, "'12'", "'13'")).toBe(`Edited ${CART} (+1 -1).`);
  expect(await edit(CORE, 'price()', 'cost()')).toMatch(/\n1 new problem:\npackages\/app\/cart\.ts:4:14: .*'cost'/);
  const content = 'export const n: number = "";';
  expect(await call('create_file', { filePath: 'packages/app/new.ts', content })).toContain('1 new problem');
});

test('a file that no tsconfig.json includes is marked, and its problems come last', async () => {
  const { check } = await start({ ...monorepo, 'loose.ts': 'export const f = (x) => x;' });
  expect(await check()).toMatch(/cart\.ts:2.*\nloose\.ts:1.*\nChecked with default options.*: loose\.ts$/);
});

test('a file whose checks are turned off is not called clean', async () => {
  const wrong = 'export const n: number = "";';
  const { check } = await start({
    'off/tsconfig.json': '{ "compilerOptions": { "noCheck": true } }',
    'off/deep/a.ts': wrong,
    'on/tsconfig.json': '{ "compilerOptions": {\n// "noCheck": true,\n"skipLibCheck": true } }',
    'on/b.ts': `// @ts-nocheck\n${wrong}`,
    'on/c.d.ts': 'export const c: Absent;',
  });
  expect(await check('off')).toBe(
    'Not checked, 1 file (off/deep/a.ts): noCheck in tsconfig.json turns type checks off',
  );
  expect(await check('on')).toMatch(
    /^No problems in 1 file.*\nNot checked.*on\/b\.ts.*@ts-nocheck.*\n.*skipLibCheck\.$/,
  );
});

test('a project’s own faults come only with its files, and an older TypeScript that is not installed is named as a likely cause', async () => {
  const { check } = await start({
    'old/tsconfig.json': '{ "compilerOptions": { "baseUrl": "." } }',
    'old/package.json': '{ "devDependencies": { "typescript": "^5.6.3" } }',
    'old/a.ts': '',
    'new/b.ts': '',
  });
  expect(await check('old')).toMatch(/old\/tsconfig\.json:1.*baseUrl.*\n.*asks for an older TypeScript/);
  expect(await check('new')).toBe('No problems in 1 file checked (new/b.ts).');
});

test('a package that is installed above the workspace is seen', async () => {
  const { check, scratch } = await start({ 'tsconfig.json': '{}', 'a.ts': "export { b } from 'dep';" });
  expect(await check()).toMatch(/^1 problem/);
  scratch.write({ '../node_modules/dep/index.d.ts': 'export const b: 1;' });
  expect(await check()).toMatch(/^No problems/);
});

test('usages take the last name as it is written in any language, and own up to files without a server', async () => {
  const { call } = await start({ ...monorepo, 'App.vue': '<script>total(1)</script>' });
  for (const symbolName of ['Cart<T>.total', '(*Cart).total', 'Vec<T>::total', 'total(f: () => A): B', '#total']) {
    const text = await call('list_code_usages', { symbolName, filePaths: [CORE] });
    expect(text).toMatch(/^1 definition:\n.*function total[^]*\nNot searched, 1 file \(App\.vue\)/);
  }
});

test('usages own up to imports that TypeScript 7 cannot follow', async () => {
  const { call } = await start({
    'jsconfig.json': '{ "compilerOptions": { "baseUrl": "src" } }',
    'src/prices.js': 'export const total = 1;',
  });
  expect(await call('list_code_usages', { symbolName: 'total' })).toMatch(/^1 definition[^]*through baseUrl\.$/);
});
