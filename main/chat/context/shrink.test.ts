import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { clip, type Item, tokensOf } from './items.ts';
import { clipFresh, tailStart, trim, withNotes } from './shrink.ts';

test('clipping keeps to its budget and splits no character', async () => {
  await fc.assert(
    fc.property(fc.string({ unit: 'grapheme', size: 'medium' }), fc.integer({ min: 2, max: 50 }), (text, tokens) => {
      const short = clip(text, tokens);
      expect(tokensOf(short)).toBeLessThanOrEqual(tokens);
      for (const piece of short.split(' […] ')) expect(text).toContain(piece);
    }),
    { seed: 1 },
  );
});

const step = (sizes: number[], at: number): Item[] => [
  {
    kind: 'reply',
    message: {
      role: 'assistant',
      model: 'm',
      parts: sizes.map((_, index) => ({ type: 'call', id: `${at}.${index}`, name: 'n', input: '{}' })),
    },
  },
  ...sizes.map((size, index): Item => ({
    kind: 'output',
    message: { role: 'tool', callId: `${at}.${index}`, text: 'x'.repeat(size), isError: false },
  })),
];

test('however a history is shortened, the request stays and every call keeps its result', async () => {
  const steps = fc.array(fc.array(fc.nat(5000), { minLength: 1, maxLength: 3 }));
  await fc.assert(
    fc.property(steps, fc.nat(10), fc.nat(4000), (sizes, place, budget) => {
      const request: Item = { kind: 'request', message: { role: 'user', text: 'y'.repeat(3000) } };
      const items = sizes.map(step).toSpliced(place, 0, [request]).flat();
      for (const shorter of [
        clipFresh(items, budget),
        trim(items, budget),
        withNotes(items, tailStart(items, budget), 'Notes'),
      ]) {
        expect(shorter.filter((item) => item === request)).toHaveLength(1);
        const messages = shorter.map(({ message }) => message);
        const parts = messages.flatMap((message) => (message.role === 'assistant' ? message.parts : []));
        expect(messages.flatMap((message) => (message.role === 'tool' ? message.callId : []))).toEqual(
          parts.flatMap((part) => (part.type === 'call' ? part.id : [])),
        );
      }
    }),
    { seed: 1 },
  );
});

test('trimming takes the images of old messages and results, and leaves the newest', () => {
  const images = [{ type: 'image' as const, mediaType: 'image/png' as const, data: 'AAAA' }];
  const pictured = (at: number): Item[] =>
    step([1], at).map((item) =>
      item.message.role === 'tool' ? { ...item, message: { ...item.message, images } } : item,
    );
  const items: Item[] = [
    { kind: 'said', message: { role: 'user', text: 'Look', images } },
    ...pictured(0),
    ...pictured(1),
  ];
  expect(trim(items, 0).map(({ message }) => 'images' in message && message.images?.length === 1)).toEqual([
    false,
    false,
    false,
    false,
    true,
  ]);
});
