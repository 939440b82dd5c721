import { median, print, steps, withWindow } from './measure.ts';

const echo: [string, object] = ['run_in_terminal', { command: 'echo hi' }];
const program: [string, object] = ['run_in_terminal', { command: '/bin/echo hi' }];
const writer: [string, object] = ['run_in_terminal', { command: 'echo hi > made; echo hi' }];

export async function sandbox() {
  for (const folders of [500, 5000]) {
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
      const measure = async (contained: boolean, call: [string, object]) => {
        await bench.window.page.evaluate((on) => belay.request('sandbox.choose', on), contained);
        const times = await steps(bench, 40, call, /^hi\nExit code: 0$/);
        if (contained) await bench.window.page.getByText('sandboxed').first().waitFor();
        return times;
      };
      const size = `${folders.toLocaleString('en')} folders`;
      print(`The first contained step, ${size}`, (await measure(true, echo))[0] ?? NaN, 'ms');
      for (const [name, call] of Object.entries({ echo, 'a program': program, 'a write': writer })) {
        // By turns, so that a change of the machine's load meets both alike. The floor is the same step outside.
        const [inside, outside]: [number[], number[]] = [[], []];
        for (let round = 0; round < 2; round++) {
          outside.push(...(await measure(false, call)));
          inside.push(...(await measure(true, call)));
        }
        print(`A warm contained step, ${name}, ${size}`, median(inside), 'ms', median(outside));
      }
    });
  }
}
