import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { createScratch } from '../../e2e/support/scratch.ts';
import { Output } from './output.ts';

function folder() {
  const scratch = createScratch();
  onTestFinished(scratch.remove);
  return scratch.root;
}

const piece = fc
  .tuple(fc.string({ unit: fc.constantFrom('a', 'b', 'é', '\n'), minLength: 1 }), fc.nat(3000))
  .map(([text, times]) => text.repeat(times));

test('shows all of a text, or its true ends with the count of the rest and a file that holds it all', async () => {
  const root = folder();
  let count = 0;
  await fc.assert(
    fc.property(fc.array(piece), piece, (pieces, open) => {
      const output = new Output(join(root, `${count++}.log`));
      for (const text of pieces) output.append(text);
      const whole = pieces.join('') + open;
      const { text, file } = output.take(open);
      if (whole.length <= 16_000) {
        expect({ text, file }).toEqual({ text: whole });
        return;
      }

      const [head, omitted, tail] = text.split(/\n\[… ([\d,]+) characters left out …\]\n/);
      expect([whole.startsWith(head), whole.endsWith(tail), text.length < 16_100]).toEqual([true, true, true]);
      expect(head.length + Number(omitted.replaceAll(',', '')) + tail.length).toBe(whole.length);
      output.append(open);
      output.close();
      expect(readFileSync(file, 'utf8') === whole).toBe(true);
    }),
    { seed: 1, numRuns: 200 },
  );
});

test('gives each part once, and still shows the whole', () => {
  const output = new Output(undefined);
  output.append('one\n');
  expect(output.take('')).toEqual({ text: 'one\n' });
  output.append('two\n');
  expect([output.take('open').text, output.peek('open')]).toEqual(['two\nopen', 'one\ntwo\nopen']);
});

test('says why the file could not be written', () => {
  const output = new Output(join(folder(), '../.zshrc/below-a-file.log'));
  output.append('x'.repeat(20_000));
  expect(output.take('')).toMatchObject({ file: undefined, fileProblem: expect.stringContaining('.zshrc') });
});
