import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { chromium } from '@playwright/test';
import { putExtension } from '../support/extensions.ts';
import { everythingOverStdio } from '../support/mcp/servers.ts';
import type { ModelServer } from '../support/providers/server.ts';
import { obstacle } from '../support/sandbox-obstacle.ts';
import type { Scratch } from '../support/scratch.ts';
import { startSite } from '../support/web.ts';
import { drive, expect, lastTold } from '../support/window.ts';

export const project = join(import.meta.dirname, '../..');

export async function execute([program = '', ...args]: string[], cwd: string, env: NodeJS.ProcessEnv = process.env) {
  const child = spawn(program, args, { cwd, env, stdio: ['ignore', 'pipe', 'pipe'] });
  const [stdout, stderr, [code]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, 'close')]);
  return { stdout, stderr, code };
}

export async function succeed(...args: Parameters<typeof execute>) {
  const { stdout, stderr, code } = await execute(...args);
  expect(code, stdout + stderr).toBe(0);
  return stdout;
}

/** `belay check` answers by its exit code, without a display. */
export async function expectCheck(belay: string[], { root, variables }: Scratch) {
  const env = { ...variables, DISPLAY: undefined, WAYLAND_DISPLAY: undefined };
  const check = (command: string) => execute([...belay, 'check', '--shell', 'bash', command], root, env);
  expect(await check('ls -l | head')).toMatchObject({ code: 0 });
  expect(await check('ls && rm -r src')).toMatchObject({ code: 1, stdout: expect.stringMatching(/^ask\n[^]*rm -r/) });
}

/** The built-in model's library finds its binaries, and has none for CUDA. `app` holds Belay's package.json. */
export async function expectEngine(electron: string, app: string, { variables }: Scratch) {
  const script = `import('node-llama-cpp')
    .then(({ getLlama }) => getLlama({ gpu: { type: 'auto', exclude: ['cuda'] }, build: 'never', skipDownload: true }))
    .then(({ buildType }) => { console.log(buildType); process.exit(); })`;
  const env = { ...variables, ELECTRON_RUN_AS_NODE: '1' };
  expect(await succeed([electron, '--eval', script], app, env)).toContain('prebuilt');
  expect(readdirSync(join(app, 'node_modules/@node-llama-cpp')).join(' ')).not.toContain('cuda');
}

/** Playwright's own launch needs Node's inspector, which a fuse turns off, and cannot start a script. */
export async function openWindow([program = '', ...args]: string[], { root, userData, variables }: Scratch) {
  const flags = ['.', `--user-data-dir=${userData}`, '--remote-debugging-port=0'];
  const child = spawn(program, [...args, ...flags], { cwd: root, env: variables, stdio: ['ignore', 'ignore', 'pipe'] });
  const exited = once(child, 'exit');
  const address = await new Promise<string>((resolve, reject) => {
    let log = '';
    child.stderr.on('data', (chunk) => {
      const found = /DevTools listening on (\S+)\s/.exec((log += chunk))?.[1];
      if (found) resolve(found);
    });
    exited.then(() => reject(new Error(`Belay ended: ${log}`)), reject);
  });
  const [context] = (await chromium.connectOverCDP(address)).contexts();
  const page = context.pages()[0] ?? (await context.waitForEvent('page'));
  page.setDefaultTimeout(60_000);
  const { send, ends, card, button, log, choose } = drive(undefined as never, page);
  const close = async () => {
    await page.close();
    await exited;
  };
  return { send, ends, card, button, log, choose, close };
}

/** Uses each part that an install can lose: native code, bundled programs, and every worker and process. */
export async function expectMainJob(belay: string[], scratch: Scratch, model: ModelServer) {
  const site = await startSite({ '/guide': '<p>Run the installer.</p>'.repeat(60) });
  scratch.configure(model.url, { 'chat.tools.urls.autoApprove': { [site.origin]: true } });
  scratch.write({
    'tsconfig.json': '{ "compilerOptions": { "types": [], "lib": ["es5"] } }',
    'billing.ts': "export const refundOrder: number = 'twelve'.trim();\n",
    'build.sh': 'echo built > made; echo more > ../beside',
    [join(scratch.userData, 'mcp.json')]: JSON.stringify({ servers: { all: everythingOverStdio() } }),
  });
  putExtension(scratch, 'greeter', { tools: { greet: `return 'Hello from an extension'` } });
  const { send, ends, card, button, log, choose, close } = await openWindow(belay, scratch);
  let turns = 0;
  const call = async (tool: string, input: object, ...buttons: string[]) => {
    const end = `Turn ${++turns} is over.`;
    model.script({ calls: [[tool, input]] }, { text: end });
    await send(`Use ${tool}`);
    for (const name of buttons) await button(name).click();
    await ends(end);
    await expect(card).toBeHidden();
    return lastTold(model);
  };

  try {
    expect(await call('run_in_terminal', { command: 'cat billing.ts' })).toContain('twelve');
    await call('run_in_terminal', { command: 'ls && rm billing.ts' }, 'Allow');
    expect(readdirSync(scratch.root)).not.toContain('billing.ts');
    await button('Undo').click();
    await expect(log).toContainText('You undid');

    expect(await call('grep_search', { query: 'twelve' })).toContain('billing.ts:1');
    expect(await call('semantic_search', { query: 'Where are orders refunded?' })).toContain('billing.ts:1-1');
    expect(await call('get_errors', {}, 'Allow')).toMatch(/billing\.ts:1:\d+: error.*'string' is not assignable/);
    expect(await call('fetch_webpage', { urls: [`${site.origin}/guide`] })).toContain('Run the installer.');
    expect(await call('greet', {}, 'Allow')).toBe('Hello from an extension');
    expect(await call('mcp_all_echo', { message: 'packed' }, 'Allow')).toContain('Echo: packed');
    if (!obstacle) {
      await choose('Permissions: Ask first', /^Sandbox/);
      await expect(button('Permissions: Sandbox')).toBeVisible();
      const told = await call('run_in_terminal', { command: 'sh build.sh' });
      expect([told, scratch.read('made')]).toEqual([expect.stringContaining('Read-only file system'), 'built\n']);
    }
  } finally {
    await close();
    await site.close();
  }
}
