import { join } from 'node:path';
import { expect, test } from 'vitest';
import { startBackend } from '../../../e2e/support/backend.ts';
import { revokeGrants } from '../../approvals/grants.ts';
import { proposalsFor, settleProposal } from './proposals.ts';

async function start() {
  const app = await startBackend();
  const chat = app.newChat();
  const allow = async (...commands: string[]) => {
    for (const command of commands) {
      await app.ask(chat, 'run_in_terminal', { command });
      await app.allow(chat);
    }
  };
  const proposed = async () => (await proposalsFor(app.backend, app.scratch.root)).map(({ offer }) => offer);
  return { app, chat, allow, proposed };
}

const PREFIX = { scope: 'workspace', approval: { kind: 'prefix', prefixes: [['acme']] } } as const;

test('three approvals bring the narrowest proposal, which takes effect and does not return', async () => {
  const { app, allow, proposed } = await start();
  const { root } = app.scratch;
  await allow('acme build --fast', 'acme build --fast');
  expect(await proposed()).toEqual([]);
  await allow('acme build --fast');
  expect(await proposed()).toMatchObject([{ approval: { kind: 'command', line: 'acme build --fast' } }]);
  await allow('acme build --slow');
  const [offer] = await proposed();
  expect(await proposed()).toEqual([PREFIX]);
  expect(await proposalsFor(app.backend, app.scratch.home)).toEqual([]);
  if (!offer) return;

  await expect(settleProposal(app.backend, root, { offer: { ...offer, scope: 'always' }, take: true })).rejects.toThrow(
    /no longer holds/,
  );
  await settleProposal(app.backend, root, { offer, take: true });
  expect(await app.asks(app.newChat(), 'run_in_terminal', { command: 'acme build --other' })).toBe(false);
  await revokeGrants(app.backend, [{ kind: 'approval', saved: { ...offer, owner: root } }]);
  expect(await proposed()).toEqual([]);
});

test('nothing is proposed that deletes, interprets, would not work, or overrules a skip', async () => {
  const { app, chat, allow, proposed } = await start();
  await allow('rm -f a', 'rm -f a', 'rm -f a', 'sh a.sh', 'sh b.sh', 'sh c.sh');
  expect(await proposed()).toEqual([]);
  await allow('acme build --a', 'acme build --b', 'acme build --c');
  expect(await proposed()).toEqual([PREFIX]);
  app.scratch.configure(app.model.url, { 'chat.tools.terminal.autoApprove': { acme: false } });
  expect(await proposed()).toEqual([]);
  app.scratch.configure(app.model.url);
  expect(await proposed()).toEqual([PREFIX]);
  await app.asks(chat, 'run_in_terminal', { command: 'acme build --publish' });
  expect(await proposed()).toEqual([]);
});

test('a dismissed proposal saves nothing, and does not return in another form', async () => {
  const { app, chat, proposed } = await start();
  const filePath = join(app.scratch.base, 'notes', 'a.txt');
  app.scratch.write({ [filePath]: 'a' });
  for (let count = 0; count < 3; count++) {
    await app.ask(chat, 'read_file', { filePath });
    await app.allow(chat);
  }
  const offer = { scope: 'workspace', approval: { kind: 'file', access: 'read', path: filePath } } as const;
  expect(await proposed()).toEqual([offer]);
  await settleProposal(app.backend, app.scratch.root, { offer, take: false });
  expect(app.backend.store.get('approvals')).toEqual([]);
  await app.restart();
  expect(await proposed()).toEqual([]);
});
