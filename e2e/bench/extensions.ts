import { putExtension } from '../support/extensions.ts';
import { createScratch } from '../support/scratch.ts';
import { median, print, steps, withWindow } from './measure.ts';
import { measureLaunch } from './start-up.ts';

const EXTENSIONS = 50;
const LAUNCHES = 5;

function withExtensions(count: number) {
  const scratch = createScratch();
  for (let index = 0; index < count; index++)
    putExtension(scratch, `e${index}`, { tools: { [`echo${index}`]: `return 'Echo: ' + 'x'.repeat(input.size)` } });
  return scratch;
}

export async function extensions() {
  for (const count of [1, EXTENSIONS]) {
    const measure: Parameters<typeof withWindow>[1] = async (bench) => {
      const step = async (times: number, size: number) =>
        median(await steps(bench, times, ['echo0', { size }], /Echo: /));
      print(`With ${count} installed: the first call, which starts the extension`, await step(1, 2), 'ms');
      const builtIn = median(await steps(bench, 100, ['list_dir', { path: '.' }], /./));
      print('A step with a result of 2 bytes, beside one of list_dir', await step(100, 2), 'ms', builtIn);
      print('A step with a result of 1 MB', await step(5, 1_000_000), 'ms');
    };
    await withWindow({}, measure, withExtensions(count));
  }

  const [many, none] = [withExtensions(EXTENSIONS), withExtensions(0)];
  for (const scratch of [many, none]) scratch.configure('http://127.0.0.1:9/v1');
  const runs = [];
  for (let run = 0; run < LAUNCHES; run++)
    runs.push([(await measureLaunch(many)).time, (await measureLaunch(none)).time] as const);
  print(
    `Launch with ${EXTENSIONS} extensions, beside none`,
    median(runs.map(([time]) => time)),
    'ms',
    median(runs.map(([, time]) => time)),
  );
  many.remove();
  none.remove();
}
