import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, lastTold, run, test } from './support/window.ts';

const search = (query: string): { calls: [string, object][] } => ({ calls: [['semantic_search', { query }]] });

test('a question finds code, also after a command has moved it', async ({ scratch, model, open }) => {
  scratch.configure(model.url, { 'chat.tools.global.autoApprove': true });
  scratch.write({
    // Enough that the first question comes before the index.
    ...Object.fromEntries(Array.from({ length: 600 }, (_, index) => [`src/${index}.ts`, `export const n = ${index};`])),
    'src/billing.ts': 'export function refundOrder() {}\n',
    '.env': 'REFUND_ORDER=yes\n',
  });
  const window = await open();
  expect(existsSync(join(scratch.userData, 'codebase'))).toBe(false);

  model.script(search('Where are orders refunded?'), { text: 'Found.' });
  await window.send('Look');
  await window.ends('Found.');
  expect(lastTold(model)).toBe('src/billing.ts:1-1\nexport function refundOrder() {}');
  await expect(window.log).toContainText('Where are orders refunded?');

  model.script(run('mv src/billing.ts src/returns.ts'), search('refunds'), { text: 'Moved.' });
  await window.send('Move it');
  await window.ends('Moved.');
  expect(lastTold(model)).toBe('src/returns.ts:1-1\nexport function refundOrder() {}');
});
