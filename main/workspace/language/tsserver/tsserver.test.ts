import { execFileSync } from 'node:child_process';
import { appendFileSync, cpSync, existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { startBackend } from '../../../../e2e/support/backend.ts';
import { createScratch, type Files } from '../../../../e2e/support/scratch.ts';
import { compilerFinder } from './compiler.ts';

const lib = ['es5'];
const config = (compilerOptions: object, more = {}) => JSON.stringify({ compilerOptions, ...more });
const PRICES = 'export function total(cents: number) {\n  return cents;\n}';

async function start(files: Files, installedIn = ['.']) {
  const app = await startBackend({ files: { '.gitignore': 'node_modules', ...files } });
  for (const folder of installedIn)
    cpSync(
      join(import.meta.dirname, '../../../../node_modules/typescript5'),
      join(app.scratch.root, folder, 'node_modules/typescript'),
      {
        recursive: true,
        filter: (path) => /(typescript5|lib|package\.json|typescript\.js|\.d\.ts)$/.test(path),
      },
    );
  return app;
}

test('a project for TypeScript 5 gets the problems and usages of its own compiler, as the disk changes', async () => {
  const options = { target: 'es5', lib, module: 'esnext', moduleResolution: 'node', baseUrl: 'src' };
  const { newChat, call, scratch } = await start({
    'package.json': '{ "devDependencies": { "typescript": "^5" } }',
    'tsconfig.json': JSON.stringify({ files: [], references: [{ path: 'tsconfig.app.json' }] }),
    'tsconfig.app.json': config(options, { include: ['src'] }),
    'node_modules/@types/jest/index.d.ts': 'declare function it(name: string): void;',
    'src/lib/prices.ts': PRICES,
    'src/fine.ts': "import './app.css';\nexport class Dto { name: string }\nexport const f = (x) => it(x);",
    'src/cart.ts': "\uFEFFimport { total } from 'lib/prices';\r\n/*😀*/ total('12');\r\n",
  });
  const chat = newChat({ level: 'all' });
  const check = (...filePaths: string[]) => call(chat, 'get_errors', { filePaths });
  expect(await check('src/cart.ts')).toBe(
    '1 problem in 1 file checked (src/cart.ts).\n' +
      "src/cart.ts:2:14: error: Argument of type 'string' is not assignable to parameter of type 'number'. [2345]",
  );
  scratch.write({ 'src/lib/prices.ts': PRICES.replace('number', 'string') });
  expect(await check('src/cart.ts')).toMatch(/^No problems/);
  expect(await check()).toBe('No problems in 3 files checked (src/cart.ts, src/fine.ts, src/lib/prices.ts).');
  expect(await call(chat, 'list_code_usages', { symbolName: 'total' })).toMatch(
    /^1 definition:\nsrc\/lib\/prices\.ts:1.*\n2 references:\nsrc\/cart\.ts:1.*\nsrc\/cart\.ts:2.*$/,
  );
  const edit = { filePath: 'src/lib/prices.ts', oldString: 'string', newString: 'boolean' };
  expect(await call(chat, 'replace_string_in_file', edit)).toMatch(/\n1 new problem:\nsrc\/cart\.ts:2:14/);

  rmSync(join(scratch.root, 'src/lib'), { recursive: true });
  expect(await check('src/cart.ts')).toMatch(/^1 problem.*\n.*Cannot find module.*$/);
  scratch.write({ 'src/lib/prices/index.ts': PRICES.replace('number', 'string') });
  expect(await check('src/cart.ts')).toMatch(/^No problems/);
  scratch.write({ 'tsconfig.app.json': config({ ...options, odd: 1, types: ['gone'] }, { include: ['src'] }) });
  expect(await check('src/cart.ts')).toMatch(/^2 problems.*\n.*'odd'.*\n.*'gone'.*$/);
  scratch.write({ 'tsconfig.app.json': config(options, { include: ['src'] }), 'loose.ts': 'let n: 1 = 2;' });
  expect(await check()).toMatch(/^1 problem in 4 files.*\nloose\.ts:1.*\nChecked with default options.*: loose\.ts$/);
});

test('nothing of the project runs but the compiler that the card named, and a change to it asks again', async () => {
  const trap = "require('fs').writeFileSync('ran', '');";
  const { newChat, ask, asks, allow, call, backend, scratch } = await start({
    'tsconfig.json': config({ lib, plugins: [{ name: 'plugin' }] }),
    'node_modules/plugin/index.js': trap,
    'a.ts': '',
  });
  const chat = newChat();
  const { review } = await ask(chat, 'get_errors', {});
  expect(review.question).toMatch(/^Start the typescript 5\.9\.\d+ language server\?$/);
  expect(JSON.stringify(review)).toMatch(/may have come with the project/);
  expect(review.preview).toMatchObject({ text: expect.stringMatching(/node_modules.*typescript\.js"? sha256-/) });
  expect(review.offers[0].approval).toMatchObject({
    commandLines: [expect.stringMatching(/^Belay’s tsserver \S*typescript\.js"? sha256-\S+$/)],
  });
  expect(await allow(chat, { save: review.offers[0] })).toMatch(/^No problems/);
  await backend.languageServers.stop();
  expect(await call(chat, 'get_errors', {})).toMatch(/^No problems/);

  appendFileSync(join(scratch.root, 'node_modules/typescript/lib/typescript.js'), trap);
  scratch.write({ 'node_modules/new/index.js': '' });
  expect(await call(chat, 'get_errors', {})).toMatch(/^Not checked[^]*has changed since it was allowed to run/);
  expect(await asks(chat, 'get_errors', {})).toBe(true);
  expect(existsSync(join(scratch.root, 'ran'))).toBe(false);
});

test('each package is checked by its own TypeScript, and a symbol that two servers find is listed once', async () => {
  const { newChat, call } = await start(
    {
      'old/tsconfig.json': config({ lib }),
      'old/prices.ts': `${PRICES}\nexport const f = (x) => x;`,
      'new/tsconfig.json': config({ lib, noEmit: true }),
      'new/cart.ts': "import { total } from '../old/prices';\nexport const g = (x) => total(x);",
    },
    ['old'],
  );
  const chat = newChat({ level: 'all' });
  expect(await call(chat, 'get_errors', {})).toMatch(/^1 problem in 2 files.*\nnew\/cart\.ts:2.*'any'.*$/);
  expect(await call(chat, 'list_code_usages', { symbolName: 'total' })).toMatch(
    /^1 definition:\nold\/prices\.ts:1.*\n2 references:\nnew\/cart\.ts:1.*\nnew\/cart\.ts:2.*$/,
  );
});

test.for([
  ['4.9.5', 'tsserverlibrary.js'],
  ['5.2.2', 'tsserverlibrary.js'],
  ['5.3.0-dev.20230901', 'typescript.js'],
  ['6.0.2', 'typescript.js'],
  ['3.9.10', undefined],
  ['7.0.0', undefined],
  ['5.9.3 is safe', undefined],
])('version %s is run from %s, and only within the repository', ([version, file]) => {
  const { root, write, remove } = createScratch();
  onTestFinished(remove);
  write({
    'node_modules/typescript/package.json': JSON.stringify({ name: 'typescript', version }),
    'node_modules/typescript/lib/typescript.js': '',
    'node_modules/typescript/lib/tsserverlibrary.js': '',
  });
  const find = () => compilerFinder(join(root, 'app'))(join(root, 'app/src/a.ts'))?.file;
  expect(find()).toBeUndefined();
  write({ '.git/HEAD': '' });
  expect(find()).toBe(file && join(root, 'node_modules/typescript/lib', file));
});

test.skipIf(process.platform === 'win32')('a compiler that is a pipe is passed over, and so is not read', () => {
  const { root, write, remove } = createScratch();
  onTestFinished(remove);
  write({
    'node_modules/typescript/package.json': JSON.stringify({ name: 'typescript', version: '5.9.3' }),
    'node_modules/typescript/lib/lib.d.ts': '',
  });
  execFileSync('mkfifo', [join(root, 'node_modules/typescript/lib/typescript.js')]);
  expect(compilerFinder(root)(join(root, 'a.ts'))).toBeUndefined();
});
