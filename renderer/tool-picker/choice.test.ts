import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import type { ListedTool, ToolChoice } from '../../preload/contract/tools.ts';
import { isTicked } from '../state/ticks.ts';
import { withTicks } from './choice.ts';

const tool = (id: string, group: string, more: Partial<ListedTool> = {}): ListedTool => ({
  id,
  group,
  name: id,
  label: id,
  reference: id,
  description: '',
  tokens: 1,
  byDefault: true,
  ...more,
});

test('after any clicks, exactly the clicked tools have changed, and absent servers keep their ticks', async () => {
  const shapes = fc.array(fc.tuple(fc.nat(2), fc.boolean(), fc.boolean()), { minLength: 1 });
  const clicks = fc.array(fc.tuple(fc.array(fc.nat(9)), fc.boolean()));
  await fc.assert(
    fc.property(shapes, clicks, (shapes, clicks) => {
      const tools = shapes.map(([group, byDefault, barred], index) =>
        tool(`tool ${index}`, `group ${group}`, { byDefault, unavailable: barred ? 'Ask' : undefined }),
      );
      const absent = { gone: false, 'gone/tool': true };
      let choice: ToolChoice = absent;
      let expected = tools.map(({ byDefault }) => byDefault);
      for (const [indexes, on] of clicks) {
        const changed = indexes.flatMap((index) => tools[index] ?? []);
        choice = withTicks({ tools }, choice, changed, on);
        expected = expected.map((was, index) => (indexes.includes(index) && !tools[index]?.unavailable ? on : was));
        expect(tools.map((each) => isTicked(each, choice))).toEqual(expected);
        expect(choice).toMatchObject(absent);
      }
    }),
    { seed: 1 },
  );
});

test('a choice is a tick for the group and its exceptions, and picking from an unticked group leaves it unticked', () => {
  const tools = ['a', 'b', 'c'].map((id) => tool(id, 'server'));
  expect(withTicks({ tools }, null, tools.slice(2), false)).toEqual({ server: true, c: false });
  const none = withTicks({ tools }, { c: false }, tools, false);
  expect(none).toEqual({ server: false });
  expect(withTicks({ tools }, none, tools.slice(1), true)).toEqual({ server: false, b: true, c: true });
});
