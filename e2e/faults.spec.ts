import { closeSync, openSync, writeSync } from 'node:fs';
import { setTimeout } from 'node:timers/promises';
import { checkpoint } from './support/faults/run.ts';
import { createWorld, dice, markIn } from './support/faults/world.ts';
import { expect, run, test } from './support/window.ts';

const SEED = Number(process.env.SEED ?? 1);

test.skip(process.platform !== 'linux', 'The checks need /proc.');

test('a card outlasts the death of the page, and chats outlast a kill and a damaged file', async ({
  scratch,
  model,
  open,
}) => {
  model.script(run('./mark job-1001 stay', { isBackground: true }), run('./mark job-1002'));
  const world = createWorld(scratch, model, dice(SEED));
  const first = await open();
  await first.send('Start the jobs');
  await expect(first.card).toContainText('job-1001');

  // Playwright cannot drive a page that has died, so the new one is reached from the main process.
  const inPage = (script: string) =>
    first.app.evaluate(
      ({ BrowserWindow }, code) => BrowserWindow.getAllWindows()[0].webContents.executeJavaScript(code),
      script,
    );
  await first.app.evaluate(({ BrowserWindow }) => {
    const { webContents } = BrowserWindow.getAllWindows()[0];
    process.kill(webContents.getOSProcessId(), 'SIGKILL');
    return new Promise<void>((resolve) => webContents.once('did-finish-load', () => resolve()));
  });
  const card = `document.querySelector('[aria-label="Confirm tool call"]')`;
  await expect.poll(() => inPage(`${card}?.textContent ?? ''`)).toContain('job-1001');
  expect(world.ledger()).toEqual([]);
  world.seen.approved.add('job-1001');
  await expect
    .poll(async () => {
      await inPage(`${card}?.textContent.includes('job-1001') &&
        [...${card}.querySelectorAll('button')].find((button) => button.textContent.startsWith('Allow')).click()`);
      return inPage(`${card}?.textContent ?? ''`);
    })
    .toContain('job-1002');
  await first.kill();
  expect([await world.violations(), world.ledger()]).toEqual([[], ['job-1001']]);

  checkpoint(world.databaseFile);
  const descriptor = openSync(world.databaseFile, 'r+');
  writeSync(descriptor, 'Not the start of a database', 0);
  closeSync(descriptor);
  const { page, log } = await open();
  await expect(page.getByRole('alert')).toContainText(/chats were damaged.*1 chat with 3 messages.*kept as/);
  await expect(log).toContainText(/Start the jobs.*job-1001.*Did not run.*job-1002/);
});

for (let seed = SEED; seed < SEED + Number(process.env.WINDOW_KILLS ?? 0); seed++) {
  test(`seed ${seed}: the window is killed at work, and nothing runs again`, async ({ scratch, model, open }) => {
    test.slow();
    const roll = dice(seed);
    const world = createWorld(scratch, model, dice(-seed), { endless: true });
    const { send, card, button, kill } = await open();
    await send('Work');
    world.seen.messages.add('Work');
    let name = 'none';
    for (let cards = 1 + roll(4); cards > 0; cards--) {
      const next = card.filter({ hasNotText: new RegExp(`${name}(?!\\d)`) });
      name = markIn(await next.innerText());
      world.seen.approved.add(name);
      await button('Allow').click();
    }
    await setTimeout(roll(300));
    await kill();
    expect(await world.violations()).toEqual([]);
    const ran = world.ledger();

    const again = await open();
    await expect(again.log).toContainText('Belay was closed');
    await again.app.close();
    expect([await world.violations(), world.ledger()]).toEqual([[], ran]);
  });
}
