import { AxeBuilder } from '@axe-core/playwright';
import { expect, run, test } from './support/window.ts';

const calling = (name: string, input: object) => ({ calls: [[name, input]] as [string, object][] });
const plan = (...statuses: string[]) =>
  calling('manage_todo_list', {
    todoList: ['Find the callers', 'Rename them', 'Run the tests'].map((title, id) => ({
      id,
      title,
      status: statuses[id] ?? 'not-started',
    })),
  });
const PIXEL = 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==';

test('a to-do list, an image and a subagent’s calls show as they happen, and outlast a kill', async ({
  scratch,
  model,
  open,
}) => {
  scratch.write({ 'a.ts': 'total();\n', 'AGENTS.md': 'Call total.\n', 'logo.png': Buffer.from(PIXEL, 'base64') });
  const replacements = ['a.ts', 'AGENTS.md'].map((filePath) => ({ filePath, oldString: 'total', newString: 'sum' }));
  model.script(
    plan('in-progress'),
    calling('read_file', { filePath: 'logo.png' }),
    plan('completed', 'in-progress'),
    calling('runSubagent', { prompt: 'Rename total to sum.', description: 'Rename total' }),
    calling('read_file', { filePath: 'a.ts' }),
    run('echo checked'),
    calling('multi_replace_string_in_file', { replacements }),
    calling('create_directory', { dirPath: '../elsewhere' }),
  );
  const first = await open();
  await first.send('Rename total');
  await expect(first.card).toContainText(/Edit these 2 files\?.*A subagent asks, for the task “Rename total”/);
  await expect(first.card.getByRole('figure')).toHaveText([/total\(\).*sum\(\)/, /Call total.*Call sum/]);
  const { violations } = await new AxeBuilder({ page: first.page }).setLegacyMode().include('[role=log]').analyze();
  expect(violations.map(({ id, nodes }) => [id, nodes[0]?.html])).toEqual([]);
  await first.button('Allow').click();
  await expect(first.card).toContainText('Create this folder?');
  await first.kill();

  const { log, button } = await open();
  const nested = log.getByRole('group', { name: 'Calls of the subagent' });
  await expect(nested).toContainText(
    /Read\s*a\.ts.*Ran\s*echo checked.*Edited\s*a\.ts, AGENTS\.md\s*\+2\s*−2.*Allowed by you.*Did not create/s,
  );
  await expect(log.getByRole('img', { name: 'Image 1' })).toHaveJSProperty('naturalWidth', 1);
  const lists = log.getByRole('list', { name: 'To-do list' });
  await expect(lists).toHaveCount(1);
  await expect(lists.getByRole('listitem', { name: 'In progress: Rename them' })).toBeVisible();
  await button(/0 of 3 done · Find the callers/).click();
  await expect(lists).toHaveCount(2);
  await nested.getByRole('button', { name: /^Edited/ }).click();
  await expect(nested.getByRole('figure')).toHaveCount(2);
});
