import { join } from 'node:path';
import { monorepo, nodeOnLoginPath } from './support/projects.ts';
import { expect, lastTold, test } from './support/window.ts';

test('problems and usages in a TypeScript monorepo and in Python, after one yes that can be revoked', async ({
  open,
  model,
  scratch,
}) => {
  const command = join(import.meta.dirname, '../node_modules/.bin/pyright-langserver');
  scratch.configure(model.url, { 'chat.languageServers': { pyright: { command } } });
  scratch.write({
    ...monorepo,
    ...nodeOnLoginPath,
    'tax.py': 'def tax(cents: int):\n    return cents\n',
    'bill.py': 'from tax import tax\ntax("12")\n',
  });
  const { send, card, choose, ends, log, button, tab } = await open();
  const turn = async (tool: string, input: object, end: string) => {
    model.script({ calls: [[tool, input]] }, { text: end });
    await send('Go on');
  };

  await turn('get_errors', {}, 'Two errors.');
  await expect(card).toContainText('Start the pyright and typescript language servers?');
  await expect(card).toContainText('pyright-langserver --stdio');
  await choose('Allow options', /workspace/i);
  await ends('Two errors.');
  expect(lastTold(model)).toMatch(/bill\.py:2:5: error[^]*packages\/app\/cart\.ts:2:26: error/);
  await expect(log).toContainText('2 problems in 4 files');

  await turn('list_code_usages', { symbolName: 'total' }, 'Used in the cart.');
  await ends('Used in the cart.');
  expect(lastTold(model)).toMatch(/definition:\npackages\/core\/index\.ts:2[^]*packages\/app\/cart\.ts:2/);
  await turn('list_code_usages', { symbolName: 'tax', filePaths: ['tax.py'] }, 'Used in the bill.');
  await ends('Used in the bill.');
  expect(lastTold(model)).toContain('bill.py:2: tax("12")');

  const edit = { filePath: 'packages/core/index.ts', oldString: 'return cents', newString: 'return euros' };
  await turn('replace_string_in_file', edit, 'That broke it.');
  await ends('That broke it.');
  await expect(log).toContainText('1 new problem');

  await tab('Settings').click();
  await button('Approvals').click();
  await button('Revoke').click();
  await tab('Chat').click();
  await turn('get_errors', { filePaths: ['tax.py'] }, 'Asked again.');
  await expect(card).toContainText('Start the pyright language server?');
});
