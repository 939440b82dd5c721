import { CustomizationFiles } from '../../main/settings/customizations/files.ts';
import { resolveSettings } from '../../main/settings/resolve.ts';
import { createScratch } from '../support/scratch.ts';
import { median, print } from './measure.ts';

const NONE = { assignments: [], problems: [] };

async function timed(times: number, job: () => Promise<unknown>) {
  const taken = [];
  for (let round = 0; round < times; round++) {
    const start = performance.now();
    await job();
    taken.push(performance.now() - start);
  }
  return median(taken);
}

export async function customizations() {
  const settings = resolveSettings({ user: NONE, workspace: NONE, policy: NONE }, []);
  for (const count of [20, 200, 2000]) {
    const scratch = createScratch();
    const body = 'Keep it short.\n'.repeat(300);
    for (let index = 0; index < count / 2; index++)
      scratch.write({
        [`.github/prompts/${index}.prompt.md`]: `---\ndescription: One\ntools: [search, edit]\n---\n${body}`,
        [`.github/instructions/${index}.instructions.md`]: `---\napplyTo: src/${index}/**/*.ts\n---\n${body}`,
      });
    const open = () =>
      new CustomizationFiles(
        scratch,
        () => settings,
        () => true,
      );
    print(`Read ${count} prompt and instruction files`, await timed(3, () => open().read(scratch.root)), 'ms');
    const files = open();
    const known = await files.read(scratch.root);
    print(`See that ${count} are unchanged`, await timed(21, () => files.read(scratch.root)), 'ms');
    const applying = () => files.instructionsFor(scratch.root, 'src/1/a/b.ts', known);
    print(`Instructions for a file, among ${count}`, await timed(21, applying), 'ms');
    scratch.remove();
  }
}
