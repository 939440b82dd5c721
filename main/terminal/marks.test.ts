import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { markSplitter } from './marks.ts';

const nonce = 'a1b2c3';

function split(chunks) {
  const seen = [];
  const write = markSplitter(nonce, {
    text: (text) => seen.push(text),
    mark: (kind, payload) => seen.push(`<${kind}:${payload}>`),
  });
  for (const chunk of chunks) write(chunk);
  return seen.join('');
}

const lookalike = fc.string({
  unit: fc.constantFrom('x', 'é', ';', '\n', '\x07', '\x1b', '\x1b]', '\x1b]633;D;', '\x1b]633;D;a1b2c4;0;a1b2c4\x07'),
});
const part = fc.oneof(
  lookalike.map((text) => ({ sent: text, seen: text })),
  fc.tuple(fc.constantFrom('B', 'C', 'D', 'V'), lookalike).map(([kind, payload]) => ({
    sent: `\x1b]633;${kind};${nonce};${payload.replaceAll('\n', '\r\n')};${nonce}\x07`,
    seen: `<${kind}:${payload}>`,
  })),
);

test('finds the marks with the nonce and passes all else on, however the stream is cut', async () => {
  await fc.assert(
    fc.property(fc.array(part), fc.array(fc.integer({ min: 1, max: 12 }), { minLength: 1 }), (parts, sizes) => {
      const stream = `${parts.map(({ sent }) => sent).join('')}.`;
      const chunks = [];
      for (let at = 0; at < stream.length; at += chunks.at(-1).length)
        chunks.push(stream.slice(at, at + sizes[chunks.length % sizes.length]));
      expect(split(chunks)).toBe(`${parts.map(({ seen }) => seen).join('')}.`);
    }),
    { seed: 1, numRuns: 500 },
  );
});

test('a mark that was cut short does not swallow the next one', () => {
  const [cutShort, whole] = [`\x1b]633;V;${nonce};export A`, `\x1b]633;D;${nonce};130;/;${nonce}\x07`];
  expect(split([cutShort, whole, 'after'])).toBe('<D:130;/>after');
});
