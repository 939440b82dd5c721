import { lstatSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { parse } from 'jsonc-parser';
import { afterAll, expect, test } from 'vitest';
import { createScratch } from '../../e2e/support/scratch.ts';
import { editJsonc, readJsonc } from './jsonc-file.ts';

const scratch = createScratch();
const file = join(scratch.root, 'settings.json');
afterAll(scratch.remove);

async function edit(text: string | Buffer, keys: string[], value: unknown) {
  scratch.write({ [file]: text });
  await editJsonc(file, [[keys, value]]);
  return scratch.read(file);
}

test('an edit sets its value, and keeps the other values, the line ends and each comment beside its key', async () => {
  const key = fc.constantFrom('a', 'b', 'chat.model', 'é');
  const value = fc.constantFrom(1, 'x // y', null, [1], { c: true });
  const style = fc.record({
    eol: fc.constantFrom('\n', '\r\n'),
    indent: fc.constantFrom('\t', '    '),
    comma: fc.boolean(),
  });
  const property = fc.asyncProperty(fc.dictionary(key, value), key, value, style, async (old, key, value, style) => {
    const lines = Object.entries(old).flatMap(([name, it], index, all) => [
      `/* above ${name} */`,
      `"${name}": ${JSON.stringify(it)}${style.comma || index < all.length - 1 ? ',' : ''} // beside ${name}`,
    ]);
    const text = ['// top', '{', ...lines.map((line) => style.indent + line), '}', ''].join(style.eol);
    const edited = await edit(text, [key], value);
    expect(readJsonc(file).error).toBeUndefined();
    expect(parse(edited)).toEqual({ ...old, [key]: value });
    expect(edited.replaceAll(style.eol, '')).not.toMatch(/[\r\n]/);
    expect(edited).toMatch(/^\/\/ top/);
    for (const name of Object.keys(old))
      expect(edited).toMatch(new RegExp(`above ${name} \\*/\\s+"${name}": [^]*?// beside ${name}\\s+(/\\*|}\\s*$)`));
  });
  await fc.assert(property, { seed: 1, numRuns: 60 });
});

test('a new key does not take over the comment of the last one', async () => {
  expect(await edit('{\n  "a": 1 // why\n}\n', ['b'], 2)).toContain('"a": 1 // why');
});

test.each(['', '// nothing yet'])('a file that holds only %j gets its object', async (text) => {
  const edited = await edit(text, ['a', 'b'], 1);
  expect([parse(edited), edited.startsWith(text)]).toEqual([{ a: { b: 1 } }, true]);
});

test.each([
  ['{\n"a": {},\n"a": {}}', /line 3: a is set twice/],
  ['{\n"a": null}', /line 2: a must be an object/],
  [Buffer.from('{\n// café\n}', 'latin1'), /line 2: .*UTF-8/],
])('an edit that would be lost or do damage is refused (%#)', async (text, message) => {
  await expect(edit(text, ['a', 'b'], 1)).rejects.toThrow(message);
  expect(scratch.read(file)).toBe(text.toString());
});

test('a settings file that is a link stays one', async () => {
  const link = join(scratch.root, 'link.json');
  scratch.write({ [file]: '{}' });
  symlinkSync(file, link);
  await editJsonc(link, [[['a'], 1]]);
  expect([lstatSync(link).isSymbolicLink(), parse(scratch.read(file))]).toEqual([true, { a: 1 }]);
});

test.each([
  '{ "rules": { "a": 1 } }',
  '{\r\n\t"rules": {\r\n\t\t"new": 0,\r\n\t\t"a": 1, // note\r\n\t},\r\n}',
  '{ "rules": { "a": 1 /* note */ } }',
  '{ "rules": { /* note */ } }',
  '{ "other": 1 // note\n}',
  '',
])('a property can go last in %j', async (text) => {
  scratch.write({ [file]: text });
  await editJsonc(file, [[['rules', 'new'], 2]], 'last');
  const edited = scratch.read(file);
  expect(readJsonc(file).error).toBeUndefined();
  expect(JSON.stringify(parse(edited))).toMatch(/"new":2}}$/);
  expect(edited.includes('note')).toBe(text.includes('note'));
});
