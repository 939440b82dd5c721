import { expect, test } from 'vitest';
import { idIn, startShell } from '../../e2e/support/shells.ts';

test('the end of a command that outlived its call is logged, masked, and still there for the model to read', async () => {
  const files = { '.env': 'API_KEY=sk-0123456789abcdefghij\n' };
  const { backend, begin, call, chat, events, pipe, printed, pushes } = await startShell('bash', { files });
  const release = pipe('gate');
  const result = begin('run_in_terminal', { command: 'sh -c "cat .e*v gate; exit 4"' });
  await printed('[masked secret: API_KEY]');
  chat.sendToBackground();
  const id = idIn(await result());
  await release('late\n');

  const output = 'API_KEY=[masked secret: API_KEY]\nlate';
  const summary = { exitCode: 4, durationMs: expect.any(Number), tail: output };
  await expect.poll(() => events(chat).at(-1)).toMatchObject({ type: 'command-end', summary });
  const { seq } = backend.database.page(chat.summary.id).events.at(-1);
  expect(backend.database.detail(chat.summary.id, seq).output).toBe(output);
  expect(backend.database.page(chat.summary.id, seq - 1).events.at(-1).seq).toBe(seq);
  expect(JSON.stringify(pushes)).not.toContain('0123456789');
  expect(await call('get_terminal_output', { id })).toBe('late\nExit code: 4');
});

test('quitting logs the end of a command that still runs', async () => {
  const { run, chat, events, restart } = await startShell('bash');
  await run('sleep 100', { timeout: 1 });
  await restart();
  expect(events(chat).at(-1)).toMatchObject({ type: 'command-end', summary: { note: 'terminal closed' } });
});
