import { once } from 'node:events';
import { test as base, type ElectronApplication, expect, type Page } from '@playwright/test';
import { launch, type LaunchOptions } from './launch.ts';
import { type ModelServer, startModelServer } from './providers/server.ts';
import { createScratch, type Scratch } from './scratch.ts';

export { expect };

export type Window = ReturnType<typeof drive>;

/** The window, by the names that a screen reader gives its parts. */
export function drive(app: ElectronApplication, page: Page) {
  const button = (name: string | RegExp) => page.getByRole('button', { name, exact: true });
  const message = page.getByRole('textbox', { name: 'Message', exact: true });
  return {
    app,
    page,
    button,
    message,
    log: page.getByRole('log', { name: 'Conversation' }),
    card: page.getByRole('group', { name: 'Confirm tool call' }),
    screen: page.locator('.xterm-rows'),
    tab: (name: string) => page.getByRole('tab', { name, exact: true }),
    send: async (text: string) => {
      await message.fill(text);
      await message.press('Enter');
    },
    choose: async (menu: string | RegExp, item: string | RegExp) => {
      await button(menu).click();
      await page.locator('[role^=menuitem]').filter({ hasText: item }).first().click();
    },
    /** By keyboard, since another test's window on the same display can take the pointer away. */
    pressBeside: async (row: string | RegExp, item?: string) => {
      await button(row).press('Tab');
      await page.keyboard.press('Enter');
      if (item) await page.getByRole('menuitem', { name: item }).click();
    },
    /** Waits until the turn has ended with this text. */
    ends: async (text: string) => {
      await expect(page.getByRole('log')).toContainText(text);
      await expect(button('Stop')).toBeHidden();
    },
    /** Replaces the system's way to open links, and returns a way to see what was opened. */
    catchLinks: async () => {
      const opened = await app.evaluateHandle(({ shell }) => {
        const urls: string[] = [];
        shell.openExternal = async (url) => void urls.push(url);
        return urls;
      });
      return () => opened.jsonValue();
    },
    clipboard: () => app.evaluate(({ clipboard }) => clipboard.readText()),
    kill: async () => {
      const exited = once(app.process(), 'exit');
      process.kill(await app.evaluate(() => process.pid), 'SIGKILL');
      await exited;
    },
  };
}

interface Fixtures {
  scratch: Scratch;
  /** Named in the scratch settings. */
  model: ModelServer;
  open: (options?: LaunchOptions) => Promise<Window>;
}

export const test = base.extend<Fixtures>({
  scratch: async ({}, use) => {
    const scratch = createScratch();
    await use(scratch);
    scratch.remove();
  },
  model: async ({ scratch }, use) => {
    const model = await startModelServer();
    scratch.configure(model.url);
    await use(model);
    await model.close();
    expect(model.rejections).toEqual([]);
  },
  open: async ({ scratch, model: _configured }, use) => {
    const apps: ElectronApplication[] = [];
    const errors: string[] = [];
    await use(async (options) => {
      const app = await launch(scratch, options);
      apps.push(app);
      const page = await app.firstWindow();
      page.on('pageerror', (error) => errors.push(String(error.stack)));
      page.on('console', (entry) => entry.type() === 'error' && errors.push(entry.text()));
      await page.getByRole('tab', { name: 'Chat' }).waitFor();
      return drive(app, page);
    });
    for (const app of apps) await app.close();
    expect(errors).toEqual([]);
  },
});

/** What the model was last told. */
export function lastTold(model: ModelServer): string {
  return model.requests.at(-1)?.messages.at(-1)?.text ?? '';
}

export function run(command: string, more: object = {}): { calls: [string, object][] } {
  return { calls: [['run_in_terminal', { command, ...more }]] };
}
