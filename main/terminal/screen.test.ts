import { expect, onTestFinished, test } from 'vitest';
import { SCROLLBACK } from '../../preload/contract/terminal.ts';
import { loadScreen, skipUnseen } from './screen.ts';

const size = { cols: 40, rows: 5 };

test('a viewer gets the screen so far with the line of a command, then new data as fast as it draws', async () => {
  const screen = (await loadScreen())(size, () => {});
  onTestFinished(() => screen.dispose());
  const seen = [];
  screen.write('first\r\n');
  screen.bookmark('call');
  screen.write('second');
  screen.attach({ screen: (data, line) => seen.push([data, line]), data: (data) => seen.push(data) }, 'call');
  await expect.poll(() => seen).toEqual([['first\r\nsecond', 1]]);

  screen.write('a');
  await expect.poll(() => screen.cursorLine()).toBe('seconda');
  screen.write('b');
  await new Promise(setImmediate);
  screen.write('c');
  screen.drawn();
  await expect.poll(() => seen.slice(1)).toEqual(['a', 'bc']);
});

test('a flood is cut to what the scrollback holds, but keeps its modes and questions', () => {
  const kept = 'new\r\n'.repeat(SCROLLBACK + size.rows);
  const skipped = skipUnseen(`\x1b[?25l\x1b[6n${'old\r\n'.repeat(50_000)}${kept}`, size);
  expect(skipped).toBe(`\x1b[?25l\x1b[6n\r\n${kept}`);
});

test("a viewer gets the mouse's encoding and the hidden cursor, and emoji take two cells", async () => {
  const screen = (await loadScreen())(size, () => {});
  onTestFinished(() => screen.dispose());
  screen.write('\x1b[?1000;1006h\x1b[?25l😀x\x1b[4Gy');
  const data = await new Promise((resolve) => screen.attach({ screen: resolve, data() {} }));
  for (const part of ['😀xy', '\x1b[?1006h', '\x1b[?25l']) expect(data).toContain(part);
});
