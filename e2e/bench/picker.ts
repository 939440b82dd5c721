import { join } from 'node:path';
import type { Locator } from '@playwright/test';
import { manyTools } from '../support/mcp/servers.ts';
import { createScratch } from '../support/scratch.ts';
import { expect } from '../support/window.ts';
import { median, print, quantile, withWindow } from './measure.ts';

const QUERIES = ['archive_invoice_1', 'region', 'e_r', 'nothing'];

/** For each key, the time from its event until the page is laid out anew. */
async function timeKeys(name: string, target: Locator, keys: string[]) {
  const timing = await target.evaluateHandle((element) => {
    const times: number[] = [];
    const stop = new AbortController();
    const { signal } = stop;
    const type = element.role === 'tree' ? 'keydown' : 'input';
    let began = 0;
    addEventListener(type, () => (began = performance.now()), { capture: true, signal });
    // React has rendered by the time that the event has come back up to the window.
    const measure = () => {
      document.body.getBoundingClientRect();
      times.push(performance.now() - began);
    };
    addEventListener(type, measure, { signal });
    return { times, stop };
  });
  for (const key of keys) await target.press(key, { delay: 30 });
  const times = await timing.evaluate(({ times, stop }) => (stop.abort(), times));
  print(`${name}, median`, median(times), 'ms');
  print(`${name}, 95th percentile`, quantile(times, 0.95), 'ms');
}

export async function picker() {
  const typing = QUERIES.flatMap((query) => [...query.split(''), ...query.split('').fill('Backspace')]);
  for (const count of [20, 2000]) {
    const scratch = createScratch();
    scratch.write({ [join(scratch.userData, 'mcp.json')]: JSON.stringify({ servers: { many: manyTools(count) } }) });
    await withWindow(
      {},
      async ({ window: { page, button, message } }) => {
        const size = `${count.toLocaleString('en')} tools`;
        await button('Configure tools').click();
        await expect(page.getByRole('treeitem', { name: 'many' })).toBeVisible({ timeout: 60_000 });
        await timeKeys(`A key in the picker's search, ${size}`, page.getByRole('searchbox'), typing);
        await page.getByRole('searchbox').fill('many');
        await timeKeys(`Ticking the server, ${size}`, page.getByRole('tree'), Array<string>(40).fill('Space'));
        await button('Close').click();
        await message.fill('#');
        await expect(page.getByRole('listbox')).toBeVisible();
        await timeKeys(`A key after #, ${size}`, message, typing);
      },
      scratch,
    );
  }
}
