import { chmodSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import { AxeBuilder } from '@axe-core/playwright';
import { everythingOverStdio, startProtected, unruly, visit } from './support/mcp/servers.ts';
import type { Scratch } from './support/scratch.ts';
import { expect, lastTold, test, type Window } from './support/window.ts';

const TOKEN = 'pasted-0123456789abcdef';

const ownFile = (scratch: Scratch) => join(scratch.userData, 'mcp.json');
const configure = (scratch: Scratch, servers: object, inputs: object[] = []) =>
  scratch.write({ [ownFile(scratch)]: JSON.stringify({ servers, inputs }, null, 2) });
const rowOf = ({ page }: Window, name: string) => page.getByRole('listitem', { name, exact: true });
const showServers = ({ page }: Window) =>
  page
    .getByRole('navigation', { name: 'Chats' })
    .getByRole('button', { name: /MCP server/ })
    .click();

/** A server that says on stderr, and in a file, what it was started with. */
function telling(scratch: Scratch, env: object = {}) {
  const script = join(scratch.home, 'telling.mjs');
  scratch.write({
    [script]: `import { writeFileSync } from 'node:fs';
      import { pathToFileURL } from 'node:url';
      writeFileSync('started.json', JSON.stringify({ pid: process.pid, key: process.env.API_KEY }));
      console.error('The key is', process.env.API_KEY);
      await import(pathToFileURL(${JSON.stringify(unruly().args[0])}));`,
  });
  return { ...unruly(), args: [script], env: { ...unruly().env, ...env } };
}
const started = (scratch: Scratch) => JSON.parse(scratch.read('started.json')) as { pid: number; key?: string };

async function checkAccessibility({ page }: Window) {
  const { violations } = await new AxeBuilder({ page })
    .setLegacyMode()
    .disableRules(['region', 'page-has-heading-one'])
    .analyze();
  expect(violations.map(({ id, nodes }) => [id, nodes[0]?.html])).toEqual([]);
}

test('a pasted server is previewed, runs without its token in the file or log, and is managed', async ({
  scratch,
  open,
}) => {
  scratch.write({ [ownFile(scratch)]: '// Mine\n{}' });
  const window = await open();
  const { page, button, choose } = window;
  await showServers(window);
  await button('Add server').click();
  await page.keyboard.press('Escape');
  await expect(page.getByRole('form')).toBeHidden();
  await button('Add server').click();
  const snippet = JSON.stringify({ mcpServers: { notes: telling(scratch, { API_KEY: TOKEN }) } });
  await page.getByLabel('Command, address or snippet').fill(`\`\`\`json\n${snippet}\n\`\`\``);
  await page.getByRole('tab', { name: 'Chat' }).click();
  await page.getByRole('tab', { name: 'Settings' }).click();
  await expect(page.getByRole('region', { name: 'Preview' })).toContainText('${input:notes-api-key}');
  await button('Add').click();
  const row = rowOf(window, 'notes');
  await expect(row).toContainText(/\d+ toolsRunning/);
  await expect(button('1 MCP server running')).toBeVisible();
  expect(started(scratch).key).toBe(TOKEN);
  expect(scratch.read(ownFile(scratch))).toContain('// Mine');
  expect(scratch.read(ownFile(scratch))).not.toContain(TOKEN);

  await button(/^notes/).click();
  await expect(page.getByRole('list', { name: 'Tools of notes' })).toContainText('echo');
  await expect(page.getByRole('region', { name: 'Log of notes' })).toContainText('The key is ‹hidden›');
  await checkAccessibility(window);
  await button('Stop').click();
  await button('Start').click();
  await expect(row).toContainText('Running');
  await choose('Actions for notes', 'Disable');
  await expect(button('1 MCP server off')).toBeVisible();
  await button('Enable').click();
  await expect(button('1 MCP server ready')).toBeVisible();
  await choose('Actions for notes', 'Remove');
  await button('Remove').click();
  await expect(button('No MCP servers')).toBeVisible();
  await expect(button('Add server')).toBeFocused();
  expect(scratch.read(ownFile(scratch))).not.toContain('notes');
});

test('a folder’s server runs only once accepted, a change asks again, and a mistake has its line', async ({
  scratch,
  model,
  open,
}) => {
  const write = (servers: object) => scratch.write({ '.vscode/mcp.json': JSON.stringify({ servers }, null, 2) });
  write({ team: telling(scratch, { NOTE: 'a\u202Eb', API_KEY: '${env:HOME}' }) });
  const window = await open();
  const { page, button, send, ends } = window;
  await expect(page.getByRole('region', { name: 'Waiting servers' })).toContainText('team waits for your acceptance');
  await send('Hello');
  await ends('Done.');
  expect(model.requests[0]?.tools.join()).not.toContain('team');
  await button('Show servers').click();
  const row = rowOf(window, 'team');
  await expect(button(/^team/)).toBeFocused();
  await expect(row).toContainText('NOTE=aU+202Eb');
  await expect(row).toContainText('your environment variable HOME');
  await checkAccessibility(window);
  expect(existsSync(join(scratch.root, 'started.json'))).toBe(false);
  await button('Accept').click();
  await expect(row).toContainText('Running');
  await expect(button(/^team/)).toBeFocused();

  write({ broken: { command: 5 }, team: telling(scratch, { NOTE: 'other' }) });
  await expect(row).toContainText('NOTE=other');
  await expect(page.getByRole('alert')).toContainText('mcp.json, line 4: broken: command');
});

test('an input is asked for, and a new value restarts the server', async ({ scratch, open }) => {
  configure(scratch, { notes: telling(scratch, { API_KEY: '${input:key}' }) }, [
    { id: 'key', description: 'Your key', password: true },
  ]);
  const window = await open();
  const { page, button, choose } = window;
  await button('Show servers').click();
  await page.getByLabel('Your key').fill(TOKEN);
  await button('Save').click();
  await expect(rowOf(window, 'notes')).toContainText('Running');
  expect(started(scratch).key).toBe(TOKEN);
  expect(JSON.stringify(await page.evaluate(`belay.request('app.state')`))).not.toContain(TOKEN);
  await expect(button(/^notes/)).toBeFocused();
  await choose('Actions for notes', 'Change inputs');
  await expect(page.getByRole('menu')).toBeHidden();
  await expect(page.getByLabel('Your key')).toBeFocused();
  await page.getByLabel('Your key').fill('another-key');
  await button('Save').click();
  await expect(() => expect(started(scratch).key).toBe('another-key')).toPass();
});

test('signing in goes through the browser, and a token serves where it is not possible', async ({ scratch, open }) => {
  const [hosted, closed] = await Promise.all([startProtected(), startProtected({ registration: false })]);
  closed.authority.access.set(TOKEN, 'read');
  configure(scratch, { hosted: hosted.config, closed: closed.config });
  const window = await open();
  const { page, button, choose, catchLinks } = window;
  const opened = await catchLinks();
  await button('2 MCP servers waiting').click();
  expect(await opened()).toEqual([]);
  await rowOf(window, 'hosted').getByRole('button', { name: 'Sign in' }).click();
  await expect.poll(opened).toHaveLength(1);
  await expect(rowOf(window, 'hosted')).toContainText('Waiting for the browser');
  await button('Cancel').click();
  await rowOf(window, 'hosted').getByRole('button', { name: 'Sign in' }).click();
  await expect.poll(opened).toHaveLength(2);
  await visit((await opened())[1]);
  await expect(rowOf(window, 'hosted')).toContainText('Running');

  await button('Use a token instead').click();
  await page.getByLabel('Token: sent').fill(TOKEN);
  await button('Save').click();
  await expect(button('2 MCP servers running')).toBeVisible();
  for (const name of ['hosted', 'closed']) {
    await choose(`Actions for ${name}`, 'Sign out');
    await rowOf(window, name).getByRole('button', { name: 'Start', exact: true }).click();
    await expect(rowOf(window, name)).toContainText('Waits for your sign-in');
  }
  await Promise.all([hosted.close(), closed.close()]);
});

test('a prompt is completed and shown before it is sent, with the resources that stay attached', async ({
  scratch,
  model,
  open,
}) => {
  configure(scratch, { demo: everythingOverStdio() });
  const window = await open();
  const { page, button, message, ends } = window;
  await button('Attach a resource').waitFor();
  await message.fill('/');
  await message.press('ArrowDown');
  await expect(page.getByRole('option', { selected: true })).toContainText('/demo.args-prompt');
  await checkAccessibility(window);
  await message.press('Escape');
  await expect(page.getByRole('listbox')).toBeHidden();
  await message.pressSequentially('args');
  await message.press('Enter');
  await expect(page.getByLabel(/^city/)).toBeFocused();
  await page.keyboard.type('Oslo\n');
  await expect(message).toHaveValue(/weather in Oslo/);
  await expect(message).toBeFocused();
  expect(model.requests).toEqual([]);

  await button('Attach a resource').click();
  await button(/^architecture\.md/).click();
  await button('Attach a resource').click();
  await page.getByLabel('Filter resources').fill('dynamic/text');
  await button(/^Dynamic Text/).waitFor();
  await page.keyboard.press('ArrowDown');
  await page.keyboard.press('Enter');
  await expect(page.getByLabel('resourceId')).toBeFocused();
  await page.keyboard.type('7');
  await button('Attach').click();
  await button('Remove architecture.md').click();
  await message.press('Enter');
  await ends('Done.');
  expect(lastTold(model)).toContain('Oslo');
  expect(lastTold(model)).toContain('Resource 7');
  expect(lastTold(model)).not.toContain('architecture');
  await expect(page.getByRole('list', { name: 'Attached to the message' })).toBeHidden();
});

test('a command that only the rc file puts on the PATH starts, and ends when the app is killed', async ({
  scratch,
  open,
}) => {
  test.skip(process.platform === 'win32', 'Windows has no rc file');
  const { command, args, env } = telling(scratch);
  scratch.write({
    '../tools/notes-server': `#!/bin/sh\n"${command}" --import 'data:text/javascript,setInterval(()=>{},1e3)' "${args[0]}"\n`,
    '../.bash_profile': '. ~/.bashrc',
    '../.bashrc': 'export PATH="$HOME/tools:$PATH"',
  });
  chmodSync(join(scratch.home, 'tools/notes-server'), 0o755);
  configure(scratch, { notes: { command: 'notes-server', env, cwd: scratch.root } });
  const { button, kill } = await open();
  await expect(button('1 MCP server running')).toBeVisible();
  const { pid } = started(scratch);
  await kill();
  await expect(() => expect(() => process.kill(pid, 0)).toThrow('ESRCH')).toPass();
});

test('Open mcp.json makes the file and opens it in the editor', async ({ scratch, model, open }) => {
  scratch.configure(model.url, { 'chat.editor': 'editor://{path}' });
  const window = await open();
  const opened = await window.catchLinks();
  await showServers(window);
  await window.button('Open mcp.json').click();
  await expect.poll(opened).toEqual([expect.stringMatching(/mcp\.json$/)]);
  expect(JSON.parse(scratch.read(ownFile(scratch)))).toEqual({ servers: {} });
});
