import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { sql } from './support/faults/sql.ts';
import { filesystem } from './support/mcp/servers.ts';
import { shop } from './support/shop.ts';
import { startSite } from './support/web.ts';
import { expect, lastTold, run, test } from './support/window.ts';

const monorepo = {
  'package.json': '{ "name": "shop", "private": true, "workspaces": ["packages/*"] }',
  'packages/api/package.json': '{ "name": "api", "type": "module", "scripts": { "test": "node test/cart.js" } }',
  'packages/api/src/cart.js': shop['src/cart.js'],
  'packages/api/test/cart.js': shop['test/cart.js'],
  'packages/web/package.json': '{ "name": "web", "scripts": { "dev": "node serve.js" } }',
  'packages/web/serve.js': `const server = require('http').createServer((_, response) => response.end('Shop'));
server.listen(0, '127.0.0.1', () => console.log('Ready on http://127.0.0.1:' + server.address().port));`,
  '../notes/release.md': 'Ship on Friday.',
  '../.npmrc': 'update-notifier=false',
};

test('a first working day: a bug, a dev server, three pages and an MCP server', async ({ scratch, model, open }) => {
  scratch.configure(undefined);
  scratch.write(monorepo);
  execFileSync('git', ['init', '--quiet'], { cwd: scratch.root });
  const site = await startSite({
    '/money': 'Round last.',
    '/tax': 'Tax is added after discounts.',
    '/cents': 'Store cents.',
  });
  const { page, button, send, card, log, ends, tab, screen } = await open();
  /** Answers a prompt with the entry of its menu, or else once. A prompt that is not expected stalls the turn. */
  const allow = async (about: string, entry?: RegExp, { responses = false } = {}) => {
    await expect(card).toContainText(about);
    if (entry) await button('Allow options').click();
    if (responses) await page.getByRole('menuitemcheckbox').click();
    await (entry ? page.getByRole('menuitem', { name: entry }).first() : button('Allow')).click();
  };

  await button(/OpenAI-compatible/).click();
  await page.getByLabel('Address').fill(model.url);
  await button('Test connection').click();
  await button('Save').click();

  const filePath = 'packages/api/src/cart.js';
  const [oldString, newString] = ['applyDiscount(round(sum), discount)', 'round(applyDiscount(sum, discount))'];
  model.script(
    {
      calls: [
        ['grep_search', { query: 'applyDiscount' }],
        ['read_file', { filePath }],
      ],
    },
    run('cd packages/api && npm test'),
    { calls: [['replace_string_in_file', { filePath, oldString, newString }]] },
    run('npm test 2>&1 | tail -5'),
    run('cd ../.. && git status --short'),
    { text: 'The total is rounded last now.' },
  );
  await send('The cart total is off by a fraction of a cent. Fix it.');
  await allow('npm test', /workspace/);
  await ends('rounded last now');
  await expect(log).toContainText('expected 17.99, received 17.991');
  expect(JSON.stringify(model.requests.at(-1)?.messages)).toMatch(/FAIL.*PASS/);

  model.script(run('npm run dev -w web', { isBackground: true }), { text: 'The shop is up.' });
  await send('Start the dev server.');
  await allow('npm run dev');
  await ends('The shop is up.');
  await tab('Terminals').click();
  await expect(screen).toContainText(/Ready on http:\S+\d/);
  const [address] = /http:\/\/127\.0\.0\.1:\d+/.exec(await screen.innerText()) ?? [''];
  await tab('Chat').click();

  const pages = Object.keys(site.routes);
  model.script(
    ...pages.map((path) => ({ calls: [['fetch_webpage', { urls: [site.origin + path] }] as [string, object]] })),
    { text: 'The guide agrees.' },
  );
  await send(`Check that against the guide at ${site.origin}.`);
  await allow(`${site.origin}/money`, /workspace.*all of/, { responses: true });
  await ends('The guide agrees.');
  expect([site.paths(), lastTold(model)]).toEqual([pages, expect.stringContaining('Store cents.')]);

  const notes = `${scratch.home}/notes`;
  await page
    .getByRole('navigation', { name: 'Chats' })
    .getByRole('button', { name: /MCP server/ })
    .click();
  await button('Add server').click();
  await page
    .getByLabel('Command, address or snippet')
    .fill(JSON.stringify({ mcpServers: { notes: filesystem(notes) } }));
  await button('Add').click();
  await tab('Chat').click();
  model.script(
    { calls: [['mcp_notes_list_allowed_directories', {}]] },
    { calls: [['mcp_notes_read_text_file', { path: `${notes}/release.md` }]] },
    { text: 'It ships on Friday.' },
  );
  await send('When do my notes say that this ships?');
  await allow('list_allowed_directories', /workspace.*read-only/);
  await ends('It ships on Friday.');
  expect(lastTold(model)).toContain('Ship on Friday.');

  expect(await (await fetch(address)).text()).toBe('Shop');
  const outcomes = sql(
    join(scratch.userData, 'chats.db'),
    `SELECT sum(type = 'decision') AS calls, sum(event ->> 'outcome' != 'unasked') AS prompts FROM events`,
  );
  expect(outcomes).toEqual([{ calls: 12, prompts: 4 }]);
  await site.close();
});
