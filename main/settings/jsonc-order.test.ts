import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseJsonc, properties } from './jsonc-file.ts';
import { moveProperty, renameProperty } from './jsonc-order.ts';

const namesIn = (text: string) => properties(properties(parseJsonc(text).root)[0]?.[1]).map(([name]) => name);

test('a moved property takes its comments along, and nothing else changes', async () => {
  const style = fc.record({
    eol: fc.constantFrom('\n', '\r\n'),
    trailing: fc.boolean(),
    names: fc.uniqueArray(fc.constantFrom('a', '2', '1', 'x, y', '// z', '**/*'), { minLength: 1 }),
    value: fc.constantFrom('true', '{ "b": [1, 2], /* in, side */ }'),
    pick: fc.nat(),
    by: fc.integer({ min: -3, max: 3 }),
  });
  const property = fc.property(style, ({ eol, trailing, names, value, pick, by }) => {
    const textOf = (order: string[]) => {
      const lines = order.flatMap((name, index) => [
        ...(names.indexOf(name) % 2 ? [] : ['', `    // above, ${name}`]),
        `    "${name}": ${value}${trailing || index < order.length - 1 ? ',' : ''}${name.length > 1 ? '' : ` // beside, ${name}`}`,
      ]);
      return ['{', '  "rules": { // of all', ...lines, '    // end', '  },', '  "other": 1', '}'].join(eol);
    };
    const from = pick % names.length;
    const wanted = names.toSpliced(from, 1).toSpliced(Math.max(0, from + by), 0, names[from]);
    expect(moveProperty(textOf(names), ['rules', names[from]], by)).toBe(textOf(wanted));
  });
  await fc.assert(property, { seed: 9, numRuns: 300 });
});

test('in any layout the file stays whole, with all its comments', async () => {
  const gap = fc.array(fc.constantFrom(' ', '\n', '/* c, */', '// c }\n'), { maxLength: 2 }).map((all) => all.join(''));
  const property = fc.property(fc.array(gap, { minLength: 8, maxLength: 8 }), fc.boolean(), (gaps, trailing) => {
    const tokens = ['{"r":{', '"a":1', ',', '"b":2', ',', '"c":3', trailing ? ',' : '', '}}'];
    const text = tokens.map((token, index) => token + gaps[index]).join('');
    const moved = moveProperty(text, ['r', 'c'], -2);
    expect([parseJsonc(moved).error, namesIn(moved), moved.length]).toEqual([undefined, ['c', 'a', 'b'], text.length]);
  });
  await fc.assert(property, { seed: 9, numRuns: 500 });
});

test('a renamed property keeps its place, and a missing one is refused', () => {
  const text = '{ "r": { "a": 1 /* why */, "b": 2 } }';
  expect(renameProperty(text, ['r', 'a'], 'say "z"')).toBe(text.replace('"a"', String.raw`"say \"z\""`));
  expect(() => moveProperty(text, ['r', 'gone'], 1)).toThrow('"gone" is no longer in the file');
});
