import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { chunksOf, MAX_CHUNK_LINES } from './chunks.ts';

test('every line is in exactly one chunk of bounded length, under its own number', async () => {
  const line = fc.oneof(fc.constantFrom('', '// note', '@wrap', 'def run():', 'class A {', '}'), fc.string());
  await fc.assert(
    fc.property(
      fc.array(line, { minLength: 1, maxLength: 200, size: 'max' }),
      fc.constantFrom('\n', '\r\n'),
      (lines, end) => {
        const chunks = chunksOf(lines.join(end) + end);
        expect(chunks.flatMap((chunk) => chunk.lines)).toEqual(lines);
        for (const chunk of chunks) {
          expect(chunk.lines.length).toBeLessThanOrEqual(MAX_CHUNK_LINES);
          expect(lines.slice(chunk.first - 1, chunk.first - 1 + chunk.lines.length)).toEqual(chunk.lines);
        }
      },
    ),
    { seed: 6 },
  );
});

test('a definition starts a chunk, with its comment', () => {
  const [, second] = chunksOf(`${'step()\n'.repeat(12)}# Why.\n@cached\ndef total():\n  pass\n`);
  expect(second).toMatchObject({ first: 13, defines: ['total'] });
});

test('definitions are told from uses in many languages', () => {
  const definitions = [
    'export async function pay(order) {',
    'export const pay = 1;',
    '  private async pay(order: Order): Promise<void> {',
    '    async def pay(self):',
    'func (s *Shop) pay(o Order) error {',
    'pub(crate) fn pay(order: Order) {',
    '  public List<Item> pay(Order order) throws Failure {',
    'static int pay(struct order *order)',
  ];
  for (const line of definitions) expect(chunksOf(line)[0].defines, line).toEqual(['pay']);
  for (const line of ['pay(order);', '  if (pay(order)) {', '  while(paid) {', 'const pay = require("pay");'])
    expect(chunksOf(line)[0].defines, line).toEqual([]);
});
