import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { AxeBuilder } from '@axe-core/playwright';
import { manyTools } from './support/mcp/servers.ts';
import type { ModelServer } from './support/providers/server.ts';
import { expect, lastTold, test, type Window } from './support/window.ts';

const READER = ['get_changed_files', 'get_errors', 'list_code_usages', 'semantic_search'];
const READER_SET =
  '{ "reader": { "tools": ["changes", "codebase", "problems", "usages"], "description": "Read and gather context", "icon": "book" } }';

let turns = 0;

function driving(window: Window, model: ModelServer) {
  const { page, message } = window;
  const picker = page.getByRole('dialog', { name: 'Configure tools' });
  return {
    ...window,
    picker,
    search: picker.getByRole('searchbox'),
    row: (name: string) => picker.getByRole('treeitem', { name: new RegExp(`^${name} `) }),
    options: page.getByRole('option'),
    /** Sends the text, or what is in the box, and returns the tools that the model was offered. */
    offered: async (text?: string) => {
      const end = `Turn ${++turns} is over.`;
      model.script({ text: end });
      await (text ? window.send(text) : message.press('Enter'));
      await window.ends(end);
      return model.requests.at(-1)?.tools.toSorted();
    },
    check: async (selector: string) => {
      const { violations } = await new AxeBuilder({ page }).setLegacyMode().include(selector).analyze();
      expect(violations.map(({ id, nodes }) => [id, nodes[0]?.html])).toEqual([]);
    },
  };
}

test('a tool set works from #reader, a prompt file and the picker, whose ticks survive a restart', async ({
  scratch,
  model,
  open,
}) => {
  scratch.write({
    [join(scratch.userData, 'prompts/mine.toolsets.jsonc')]: READER_SET,
    '.vscode/odd.toolsets.jsonc': '{\n  "odd": { "tools": ["nonesuch"] }\n}',
    '.github/prompts/survey.prompt.md': '---\ntools: [reader]\n---\nSurvey ${input:area:a folder} for ${input:who}.',
    '.github/agents/finder.agent.md': '---\ndescription: Finds usages\ntools: [usages]\n---\nFind.',
    'AGENTS.md': 'Be brief.',
    'src/my cart.ts': 'const walrus = 1;\n',
  });
  const first = driving(await open(), model);
  {
    const { page, picker, row, search, button, message, options, offered, log, check } = first;
    await button('Configure tools').click();
    await expect(row('reader')).toContainText('Read and gather context');
    await expect(picker).toContainText(/odd\.toolsets\.jsonc, line 2: .*nonesuch/);
    await picker.getByRole('checkbox', { name: 'All' }).click();
    await expect(picker).toContainText(/(?<!\d)0 of \d+ tools enabled/);
    await page.keyboard.press('Escape');

    await message.pressSequentially('Use #reade');
    await expect(options.first()).toContainText('#reader');
    await check('.composer');
    await message.press('Enter');
    await message.pressSequentially('on #cart');
    await options.filter({ hasText: 'my cart.ts' }).click();
    await expect(message).toHaveValue('Use #reader on #file:"src/my cart.ts" ');
    expect(await offered()).toEqual(READER);
    expect(lastTold(model)).toContain('walrus');
    await expect(log.locator('mark')).toHaveText(['#reader', '#file:"src/my cart.ts"']);
    await expect(log).toContainText('Used AGENTS.md');

    // A name that is typed in full leaves Enter to the message.
    await message.fill('Now #problems');
    await expect(options.first()).toContainText('#problems');
    expect(await offered()).toEqual(['get_errors']);
    expect(await offered('Fix #123 and `#reader`')).toEqual([]);

    await message.pressSequentially('/sur');
    await message.press('Enter');
    await page.keyboard.type('src');
    await check('.composer');
    await page.keyboard.press('Tab');
    await page.keyboard.type('Ada');
    await expect(message).toHaveValue('/survey area="src" who="Ada"');
    expect(await offered()).toEqual(READER);
    expect(lastTold(model)).toContain('Survey src for Ada.');
    await expect(log).toContainText('Used .github/prompts/survey.prompt.md');

    await button('Configure tools').click();
    await search.fill('reader');
    await search.press('ArrowDown');
    await page.keyboard.press('Space');
    await search.fill('');
    await expect(row('reader')).toHaveAttribute('aria-checked', 'true');
    await expect(row('search')).toHaveAttribute('aria-checked', 'mixed');
    await row('search').click();
    await check('.tool-picker');
    await button('Close').click();
    expect(await offered('Go on')).toEqual(READER);
    await check('main');
  }
  await first.app.close();

  const { page, picker, row, button, offered, choose } = driving(await open(), model);
  expect(await offered('Again')).toEqual(READER);
  await expect(button('Configure tools')).toHaveAccessibleDescription('4 tools enabled');
  await button('New chat').click();
  expect(await offered('A new chat')).toContain('create_file');
  await button('Configure tools').click();
  await row('edit').locator('.tick').click();
  await button('Save as default').click();
  await expect(button('Saved as default')).toBeVisible();
  await button('Add MCP server').click();
  await expect(picker).toBeHidden();
  await expect(page.locator('textarea.snippet')).toBeFocused();
  await button('New chat').click();
  expect(await offered('By default')).not.toContain('create_file');

  await choose(/^Agent:/, 'finder');
  expect(await offered('As the agent')).toEqual(['list_code_usages']);
  rmSync(join(scratch.root, '.github/agents/finder.agent.md'));
  await expect(button('Agent: finder (missing)')).toBeVisible();
  await button('New chat').click();
  await expect(button('Agent: Agent')).toBeVisible();

  scratch.write({ '.vscode/odd.toolsets.jsonc': '{\n  "odd": { "tools": 7 }\n}' });
  const banner = page.getByRole('region', { name: 'Mistakes in customization files' });
  await expect(banner).toContainText('odd.toolsets.jsonc, line 2');
  await button('Dismiss').click();
  await expect(banner).toBeHidden();
});

test('2,000 tools: one is run by hand with no model, found by the model, and refused without virtual tools', async ({
  scratch,
  model,
  open,
}) => {
  scratch.configure(undefined);
  scratch.write({ [join(scratch.userData, 'mcp.json')]: JSON.stringify({ servers: { many: manyTools(2000) } }) });
  const { page, picker, row, search, button, message, log, card, send, ends, offered, check } = driving(
    await open(),
    model,
  );
  const allow = () => card.getByRole('button', { name: 'Allow', exact: true }).click();
  await button(/^Skip/).click();
  await message.fill('Half a thought');
  await button('Configure tools').click();
  await expect(row('many')).toContainText('2,000 of 2,000');
  await expect(picker).toContainText('finds the others by search');
  await row('many').click();
  await page.keyboard.press('End');
  await expect(picker.locator('[aria-posinset="2000"]')).toBeInViewport();
  expect(await picker.getByRole('treeitem').count()).toBeLessThan(50);
  await check('.tool-picker');
  await search.fill('merge_parcel_7');
  await button('Run by hand').click();
  await button('Run').click();
  await expect(picker.getByRole('alert')).toHaveText('Fill in id.');
  await picker.getByRole('textbox', { name: 'id' }).fill('P-1');
  await check('.tool-picker');
  await page.keyboard.press('ControlOrMeta+Enter');
  await allow();
  await ends('merge_parcel_7 handled P-1');
  await expect(log).toContainText('Run mcp_many_merge_parcel_7 by hand');
  await expect(message).toHaveValue('Half a thought');
  await expect(button('Edit message')).toBeHidden();
  await check('main');

  scratch.configure(model.url);
  await expect(button('Model: scripted')).toBeVisible();
  await button('New chat').click();
  await expect(message).toBeEmpty();
  model.script(
    { calls: [['search_tools', { query: 'rename an album in region 12' }]] },
    ({ messages }) => ({
      calls: [['call_tool', { name: /mcp_\w+/.exec(messages.at(-1)?.text ?? '')?.[0], arguments: { id: 'A-2' } }]],
    }),
    { text: 'Renamed.' },
  );
  await send('Rename the album A-2');
  await expect(card).toContainText('rename_album_12');
  await allow();
  await ends('Renamed.');
  expect(lastTold(model)).toContain('rename_album_12 handled A-2');
  await expect(log).toContainText(/Called.*rename_album_12/);
  await expect(log).not.toContainText('call_tool');
  const { system, body } = model.requests[0] ?? {};
  expect(Buffer.byteLength(system + JSON.stringify(body?.tools))).toBeLessThan(12_000);

  scratch.configure(model.url, { 'github.copilot.chat.virtualTools.threshold': 0 });
  await button('Configure tools').click();
  await expect(picker).toContainText('A request holds at most 128');
  await page.keyboard.press('Escape');
  await send('Too many');
  await expect(page.getByRole('alert')).toContainText('128');
  await expect(message).toHaveValue('Too many');
  await check('main');
  await button('Choose tools').click();
  await row('many').locator('.tick').click();
  await page.keyboard.press('Escape');
  expect(await offered()).not.toContain('search_tools');
});
