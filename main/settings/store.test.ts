import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { createScratch } from '../../e2e/support/scratch.ts';
import { openStore } from './store.ts';

function setUp(text: string) {
  const scratch = createScratch();
  onTestFinished(scratch.remove);
  scratch.write({ 'state.json': text });
  return { scratch, open: () => openStore(join(scratch.root, 'state.json'), async () => undefined) };
}

test('the state of a newer Belay is refused and left as it is', () => {
  const { scratch, open } = setUp('{"version":2,"approvals":"new"}');
  expect(open).toThrow(/newer Belay/);
  expect(scratch.read('state.json')).toBe('{"version":2,"approvals":"new"}');
});

test.each(['{"approvals": [', '{"approvals": [1]}'])('damaged state is put aside, with a warning: %s', (text) => {
  const { scratch, open } = setUp(text);
  const store = open();
  const [copy] = readdirSync(scratch.root);
  expect([store.get('approvals'), scratch.read(copy)]).toEqual([[], text]);
  expect(store.warning).toContain(copy);
});

test('the keys of damaged state that are whole are kept', () => {
  const store = setUp('{"approvals": [1], "disabledServers": ["db"]}').open();
  expect([store.get('approvals'), store.get('disabledServers')]).toEqual([[], ['db']]);
});
