import { listProcesses } from '../main/processes/process-table.ts';
import { expect, lastTold, run, test, type Window } from './support/window.ts';

const SERVER = 'node -e "console.log(\'pid\', process.pid); setInterval(() => {}, 1000)"';
const ALLOW_ALL = { 'chat.tools.global.autoApprove': true };

const isRunning = (pid: number) => listProcesses().some((entry) => entry.pid === pid);

async function serverPid({ log }: Window) {
  await expect(log).toContainText(/pid \d+/);
  return Number(/pid (\d+)/.exec(await log.innerText())?.[1]);
}

async function type({ page }: Window, line: string) {
  await page.keyboard.type(line);
  await page.keyboard.press('Enter');
}

async function openOwnTerminal({ tab, button, screen }: Window) {
  await tab('Terminals').click();
  await button('New terminal').click();
  await expect(screen).toContainText(/[$#] /);
}

test.beforeEach(({ scratch, model }) => scratch.configure(model.url, ALLOW_ALL));

test('output shows live, survives a restart, and Show terminal jumps to its command', async ({ model, open }) => {
  model.script(run('seq -f first-%g 20; exit_code() { return 3; }; exit_code'), run('seq -f second-%g 300'));
  const first = await open();
  await first.send('Count');
  await first.ends('Done.');
  await first.button('Show terminal').last().click();
  await expect(first.screen).toContainText('seq -f second');
  await first.button('Show terminal').first().click();
  await expect(first.screen.locator('> div').first()).toContainText('seq -f first');
  await first.app.close();

  const { button, log } = await open();
  await expect(button(/^Ran seq -f first.* exit 3 \d+ ms/)).toBeVisible();
  await expect(button('Show terminal')).toHaveCount(0);
  await expect(log).not.toContainText('first-1\nfirst-2\n');
  await button('Show output').first().click();
  await expect(log).toContainText('first-1\nfirst-2\n');
});

test('with outputLocation "terminal", the terminal opens beside the chat', async ({ scratch, model, open }) => {
  scratch.configure(model.url, { ...ALLOW_ALL, 'chat.tools.terminal.outputLocation': 'terminal' });
  model.script(run('echo $((6 * 7))th'));
  const { send, ends, screen, log, message } = await open();
  await send('Go');
  await ends('Done.');
  await expect(screen).toContainText('42th');
  await expect(log).not.toContainText('42th');
  await expect(message).toBeFocused();
});

test('a command goes to the background, runs on in another chat, and ends with its chat', async ({ model, open }) => {
  model.script(run(SERVER));
  const window = await open();
  const { send, button, ends, tab, page } = window;
  await send('Serve');
  const pid = await serverPid(window);
  await button('Continue in background').click();
  await ends('Done.');
  expect(lastTold(model)).toMatch(/sent the command to the background.*Terminal id/);
  await button('New chat').click();
  await tab('Terminals').click();
  await expect(page.getByRole('list', { name: 'Open terminals' })).toContainText('running');
  expect(isRunning(pid)).toBe(true);
  await window.pressBeside('Serve', 'Delete');
  await button('Delete').click();
  await expect(page.getByText('No terminal is open')).toBeVisible();
  await expect.poll(() => isRunning(pid)).toBe(false);
});

for (const way of ['closing', 'killing']) {
  test(`${way} the app leaves no process behind`, async ({ model, open }) => {
    model.script(run(`nohup ${SERVER} 2>&1 | cat`));
    const window = await open();
    await window.send('Serve');
    const pid = await serverPid(window);
    await (way === 'closing' ? window.app.close() : window.kill());
    await expect.poll(() => isRunning(pid)).toBe(false);
  });
}

test('a password is typed by the user in the terminal, and the model never sees it', async ({ model, open }) => {
  model.script(run('read -s -p "Password: " word; echo; echo "length ${#word}"'));
  const window = await open();
  await window.send('Sign in');
  await expect(window.log).toContainText('asks for a password');
  await expect(window.button('Sign in (waiting for you)')).toBeVisible();
  await expect(window.screen).toContainText(/Password: \s*$/);
  await type(window, 'hunter2');
  await window.ends('Done.');
  await expect(window.message).toBeFocused();
  expect(lastTold(model)).toContain('length 7');
  expect(JSON.stringify(model.requests.map(({ body }) => body))).not.toContain('hunter2');
});

test('Esc in a terminal goes to its program, and does not stop the turn', async ({ model, open }) => {
  model.script(run('read -s -n 1 -p "Password: " key; printf "%q" "$key"'));
  const { send, screen, page, ends } = await open();
  await send('Go');
  await expect(screen).toContainText(/Password: \s*$/);
  await page.keyboard.press('Escape');
  await ends('Done.');
  expect(lastTold(model)).toContain(String.raw`\E`);
});

test('the user’s own terminal resizes, finds, copies, pastes, opens links and can be killed', async ({ open }) => {
  const window = await open();
  const { page, screen, app, clipboard } = window;
  const opened = await window.catchLinks();
  await openOwnTerminal(window);
  const columns = async (name: string) => {
    await type(window, `echo ${name}=$(tput cols).`);
    const pattern = new RegExp(`${name}=(\\d+)\\.`);
    await expect(screen).toContainText(pattern);
    return Number(pattern.exec(await screen.innerText())?.[1]);
  };
  const wide = await columns('wide');
  const { width } = (await screen.boundingBox()) ?? { width: 0 };
  await app.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0]?.setSize(900, 700));
  await expect.poll(async () => (await screen.boundingBox())?.width).toBeLessThan(width);
  expect(await columns('narrow')).toBeLessThan(wide);

  await type(window, 'clear; echo needle$((1 + 1)); seq 200');
  await expect(screen).toContainText('200');
  await page.keyboard.press(process.platform === 'darwin' ? 'Meta+F' : 'Control+Shift+F');
  await page.getByRole('textbox', { name: 'Find in terminal' }).fill('needle2');
  await expect(screen).toContainText('needle2');
  await page.keyboard.press('Escape');
  const modifier = process.platform === 'darwin' ? 'Meta' : 'Control+Shift';
  await page.keyboard.press(`${modifier}+C`);
  await expect.poll(clipboard).toBe('needle2');
  await page.keyboard.type('clear; echo http://127.0.0.1/');
  await page.keyboard.press(`${modifier}+V`);
  await expect(screen).toContainText('echo http://127.0.0.1/needle2');
  await page.keyboard.press('Enter');
  await expect(screen.locator('> div').first()).toHaveText('http://127.0.0.1/needle2');
  await page.locator('.xterm-screen').hover({ position: { x: 30, y: 8 } });
  await page.locator('.xterm-cursor-pointer').click({ position: { x: 30, y: 8 }, modifiers: ['ControlOrMeta'] });
  await expect.poll(opened).toEqual(['http://127.0.0.1/needle2']);

  await window.pressBeside('bash');
  await expect(page.getByText('No terminal is open')).toBeVisible();
});

test('the model can read the user’s last command and selection', async ({ model, open }) => {
  model.script({
    calls: [
      ['terminal_last_command', {}],
      ['terminal_selection', {}],
    ],
  });
  const window = await open();
  await openOwnTerminal(window);
  await type(window, 'clear; echo word$((2 + 2)); false');
  await expect(window.screen.locator('> div').first()).toHaveText('word4');
  await window.page.locator('.xterm-screen').dblclick({ position: { x: 10, y: 8 } });
  await window.tab('Chat').click();
  await window.send('Why?');
  await window.ends('Done.');
  const results = model.requests[1]?.messages.slice(-2).map(({ text }) => text);
  expect(results).toEqual([expect.stringMatching(/word4\nExit code: 1/), 'word4']);
});

test('a shell without integration is named as such to the user', async ({ scratch, model, open }) => {
  const profile = { path: '/bin/sh', env: { PS1: '$ ' } };
  const profiles = {
    'chat.tools.terminal.terminalProfile.linux': profile,
    'chat.tools.terminal.terminalProfile.osx': profile,
  };
  scratch.configure(model.url, { ...ALLOW_ALL, ...profiles, 'chat.tools.terminal.idlePollInterval': 100 });
  model.script(run('echo hi'));
  const { send, ends, button, page } = await open();
  await send('Go');
  await ends('no shell integration');
  await button('Show terminal').click();
  await expect(page.getByText('This shell has no integration')).toBeVisible();
});

test('a row shows the later end of its command, and the dock follows the chat', async ({ scratch, model, open }) => {
  const waiting = run('echo one$((1)); until [ -e go ]; do sleep 0.1; done; echo late; (exit 4)', { timeout: 1 });
  model.script(waiting);
  const { send, ends, button, screen, log, message } = await open();
  await send('Serve');
  await ends('still running');
  await button('Show terminal').click();
  await expect(screen).toContainText('one1');

  model.script(run('echo two$((2)); until [ -e go ]; do sleep 0.1; done; read -s -p "Password: "'));
  await send('More');
  await expect(screen).toContainText('two2');
  await message.fill('half a thought');
  scratch.write({ go: '' });
  await expect(button(/^Ran echo one.* exit 4/)).toBeVisible();
  await expect(log).not.toContainText('still running');
  await expect(log).toContainText('asks for a password');
  await expect(message).toBeFocused();

  await button('New chat').click();
  await expect(screen).toBeHidden();
});

test('a terminal keeps its place across tabs, takes the keyboard, and links to files', async ({
  scratch,
  model,
  open,
}) => {
  scratch.write({ 'sub/a.ts': '' });
  scratch.configure(model.url, { 'chat.editor': 'editor://{path}:{line}' });
  const window = await open();
  const { page, screen } = window;
  const opened = await window.catchLinks();
  await openOwnTerminal(window);
  await type(window, 'seq 300');
  await expect(screen).toContainText('299');
  await page.keyboard.press('Shift+PageUp');
  await expect(screen).not.toContainText('299');
  const top = await screen.locator('> div').first().innerText();
  await page.keyboard.press('ControlOrMeta+1');
  await page.keyboard.press('ControlOrMeta+2');
  await expect(screen.locator('> div').first()).toHaveText(top);

  await type(window, String.raw`cd sub; clear; printf '\360\237\230\200 a.ts:7: error\n'`);
  await expect(screen.locator('> div').first()).toHaveText('😀 a.ts:7: error');
  await page.locator('.xterm-screen').hover({ position: { x: 66, y: 8 } });
  await page.locator('.xterm-cursor-pointer').click({ position: { x: 66, y: 8 }, modifiers: ['ControlOrMeta'] });
  await expect.poll(opened).toEqual([expect.stringMatching(/project\/sub\/a.ts:7$/)]);
});

test('after the app was killed, no row says that its command still runs', async ({ model, open }) => {
  model.script(run('sleep 100', { timeout: 1 }));
  const first = await open();
  await first.send('Go');
  await first.ends('still running');
  await first.kill();
  await expect((await open()).button(/^Ran sleep 100 terminal closed/)).toBeVisible();
});

test('a terminal is readable by a screen reader when there is one', async ({ open }) => {
  const window = await open();
  const tree = window.page.locator('.xterm-accessibility-tree');
  await openOwnTerminal(window);
  await expect(tree).toHaveCount(0);
  await window.app.evaluate(({ app }) => app.emit('accessibility-support-changed', {}, true));
  await expect(tree).toContainText(/[$#]/);
});
