import { median, print, steps, withWindow } from './measure.ts';

const echo: [string, object] = ['run_in_terminal', { command: 'echo hi' }];
const program: [string, object] = ['run_in_terminal', { command: '/bin/echo hi' }];

export async function sandbox() {
  for (const folders of [50, 500, 5000]) {
    const settings = {
      'chat.tools.global.autoApprove': false,
      'chat.tools.terminal.autoApprove': { '/bin/echo': true },
    };
    await withWindow(settings, async (bench) => {
      const files = Array.from(
        { length: folders * 4 },
        (_, index) => `src/${index % 10}/${index % folders}/${index}.ts`,
      );
      bench.scratch.write(Object.fromEntries(files.map((name) => [name, ''])));
      const measure = async (call: [string, object]) => steps(bench, 100, call, /^hi\nExit code: 0$/);
      const outside = [await measure(echo), await measure(program)];
      await bench.window.page.evaluate(() => belay.request('sandbox.choose', true));
      const inside = [await measure(echo), await measure(program)];
      await bench.window.page.getByText('sandboxed').first().waitFor();
      const size = `${folders.toLocaleString('en')} folders`;
      for (const [index, name] of ['echo', 'a program'].entries())
        print(
          `A warm contained step, ${name}, ${size}`,
          median(inside[index] ?? []),
          'ms',
          median(outside[index] ?? []),
        );
      print(`The first contained step, ${size}`, inside[0]?.[0] ?? NaN, 'ms');
    });
  }
}
