import { spawn } from 'node:child_process';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, onTestFinished, test } from 'vitest';
import { createScratch } from '../../e2e/support/scratch.ts';
import { isAlive, startShell } from '../../e2e/support/shells.ts';

/** Starts processes that each escape in another way. `setsid` is a system call here, since macOS lacks the program. */
const files = {
  'stay.sh': 'trap "" HUP TERM; echo $$ >> pids; exec sleep 100',
  'escape.sh': `sh stay.sh &
nohup sh stay.sh >/dev/null 2>&1 &
(env -i PATH="$PATH" sh stay.sh &)
(perl -MPOSIX -e 'setsid; exec @ARGV' sh stay.sh &)
sh stay.sh`,
};

async function escaped(scratch) {
  const pids = () => scratch.read('pids').trim().split('\n').map(Number);
  await expect.poll(() => pids().filter(isAlive)).toHaveLength(5);
  return pids();
}

test("deleting a chat ends all that it started, and nothing of the user's", async () => {
  const { run, chat, backend, scratch, terminal, openOwnTerminal } = await startShell('bash', { files });
  const own = await openOwnTerminal();
  await run('sh escape.sh', { timeout: 1 });
  const pids = [...(await escaped(scratch)), terminal().process.pid];
  await backend.chats.delete(chat.summary.id);
  expect([...pids, own.process.pid].filter(isAlive)).toEqual([own.process.pid]);
});

test('kill -9 of the app leaves no process behind', async () => {
  const scratch = createScratch();
  const url = (path) => JSON.stringify(pathToFileURL(join(import.meta.dirname, path)));
  const source = `
    import { spawn } from 'node-pty';
    import { Children } from ${url('children.ts')};
    const family = new Children(${JSON.stringify(join(import.meta.dirname, 'reaper-main.ts'))}).family();
    const env = { PATH: process.env.PATH, ...family.env };
    family.started(spawn('sh', ['escape.sh'], { cwd: ${JSON.stringify(scratch.root)}, env }).pid);`;
  scratch.write(files);
  const host = spawn(process.execPath, ['--input-type=module', '--eval', source], { stdio: 'inherit' });
  onTestFinished(() => {
    host.kill('SIGKILL');
    scratch.remove();
  });
  const pids = await escaped(scratch);
  host.kill('SIGKILL');
  await expect.poll(() => pids.filter(isAlive)).toEqual([]);
});
