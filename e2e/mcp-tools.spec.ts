import { join } from 'node:path';
import { AxeBuilder } from '@axe-core/playwright';
import { everythingOverStdio, filesystem, startEverything, unruly } from './support/mcp/servers.ts';
import type { ModelServer } from './support/providers/server.ts';
import type { Scratch } from './support/scratch.ts';
import { expect, lastTold, test, type Window } from './support/window.ts';

const configure = (scratch: Scratch, servers: object) =>
  scratch.write({ [join(scratch.userData, 'mcp.json')]: JSON.stringify({ servers }) });

let turns = 0;

function driving(window: Window, model: ModelServer) {
  const { page } = window;
  const group = (name: string) => page.getByRole('group', { name, exact: true });
  let end = '';
  return {
    ...window,
    group,
    review: group('Review response'),
    /** `between` is the model's reply to a server that samples. */
    call: async (tool: string, input: object = {}, ...between: { text: string }[]) => {
      model.script({ calls: [[tool, input]] }, ...between, { text: (end = `Turn ${++turns} is over.`) });
      await window.send(`Use ${tool}`);
    },
    allow: () => window.card.getByRole('button', { name: 'Allow', exact: true }).click(),
    told: async () => {
      await window.ends(end);
      return lastTold(model);
    },
    check: async (name: string) => {
      const { violations } = await new AxeBuilder({ page }).setLegacyMode().include('.pending').analyze();
      expect(
        violations.map(({ id, nodes }) => [id, nodes[0]?.html]),
        name,
      ).toEqual([]);
    },
  };
}

test('over stdio: edited parameters, an image, progress, Stop, a form, a link and sampling', async ({
  scratch,
  model,
  open,
}) => {
  configure(scratch, { all: everythingOverStdio() });
  const { page, log, card, button, call, told, group, review, check, catchLinks, choose } = driving(
    await open(),
    model,
  );

  await call('mcp_all_get-annotated-message', { messageType: 'error' });
  await expect(card).toContainText(
    /get-annotated-message on the server all.*says that it only reads.*messageType\s*error/,
  );
  await button('Edit parameters').click();
  await card.getByRole('combobox', { name: 'messageType' }).selectOption('success');
  await card.getByRole('checkbox', { name: 'includeImage' }).check();
  await expect(card).toContainText(/includeImage\s*true/);
  await check('card');
  await choose('Allow options', /for this chat.*all tools/);
  expect(await told()).toMatch(/messageType: "success"/);
  // That image is meant for the user alone, and the next for the model too.
  expect(JSON.stringify(model.requests)).not.toContain('data:image/png');
  await call('mcp_all_get-tiny-image');
  await told();
  expect(JSON.stringify(model.requests)).toContain('data:image/png');
  await expect(log.getByRole('img')).toHaveCount(2);
  await expect(log.getByRole('img').last()).toHaveJSProperty('naturalWidth', 20);

  await call('mcp_all_trigger-elicitation-request');
  const form = group('Question from a server');
  for (const part of [form.getByRole('heading'), button('Submit')]) await expect(part).toBeInViewport();
  await form.getByRole('textbox', { name: 'String', exact: true }).fill('Ada');
  await form.getByRole('textbox', { name: /email/ }).fill('ada');
  await form.getByRole('checkbox', { name: 'Salmon' }).check();
  await form.getByRole('combobox', { name: 'Titled Single Select Enum', exact: true }).selectOption('Wonder Woman');
  await button('Submit').click();
  await expect(form.getByRole('alert')).toContainText('email');
  await expect(button('Stop')).toBeVisible();
  await check('form');
  await form.getByRole('textbox', { name: /email/ }).fill('ada@example.com');
  await page.keyboard.press('Enter');
  const answers = await told();
  for (const value of ['Ada', 'fish-1', 'fish-2', 'hero-3', 'stormy']) expect(answers).toContain(value);

  const opened = await catchLinks();
  await call('mcp_all_trigger-url-elicitation', { url: 'http://example.com@127.0.0.1:1/pay?a=1' });
  await expect(group('Open a link').locator('strong')).toHaveText('127.0.0.1:1');
  await check('link');
  expect(await opened()).toEqual([]);
  await button('Open in browser').click();
  await review.getByRole('button', { name: 'Allow', exact: true }).click();
  await told();
  expect(await opened()).toEqual(['http://example.com@127.0.0.1:1/pay?a=1']);

  await call('mcp_all_trigger-sampling-request', { prompt: 'Name a knot' }, { text: 'Bowline' });
  await expect(group('Request to the model')).toContainText('Name a knot');
  await check('sample');
  await button('Allow').click();
  await expect(review).toContainText('Bowline');
  await check('review');
  await button('Edit').click();
  await review.getByRole('textbox').fill('Figure eight');
  await page.keyboard.press('Escape');
  await check('review-edit');
  await button('Allow').click();
  expect(await told()).toMatch(/edited this response.\n\nFigure eight$/);
  await expect(log).toContainText('all asked the model once');

  await call('mcp_all_trigger-long-running-operation', { duration: 600, steps: 6000 });
  await expect(page.getByRole('progressbar', { name: 'Progress' })).toBeVisible();
  await check('progress');
  await button('Stop').click();
  await expect(log).toContainText(/Interrupted\s*all\/trigger-long/);
  await expect(page.getByRole('progressbar')).toBeHidden();
});

for (const type of ['http', 'sse'] as const) {
  test(`over ${type}: a response is withheld, and then approved together with its call`, async ({
    scratch,
    model,
    open,
  }) => {
    const server = await startEverything(type);
    configure(scratch, { far: server.config });
    const { page, button, call, allow, told, review } = driving(await open(), model);
    const input = { name: 'secret-name.gz', data: 'data:text/plain,hello' };
    await call('mcp_far_gzip-file-as-resource', input);
    await allow();
    await expect(review).toContainText('demo://');
    await button('Withhold').click();
    expect(await told()).toMatch(/withheld/);
    expect(JSON.stringify(model.requests)).not.toContain('demo://');

    await call('mcp_far_gzip-file-as-resource', input);
    await button('Allow options').click();
    await page.getByRole('menuitemcheckbox').click();
    await page.getByRole('menuitem', { name: /this chat.*the tool.*their responses/ }).click();
    expect(await told()).toContain('demo://');
    await call('mcp_far_gzip-file-as-resource', input);
    expect(await told()).toContain('demo://');
    await server.close();
  });
}

test('approvals hold in their scopes across a restart, until a tool changes', async ({ scratch, model, open }) => {
  scratch.write({ 'a.txt': 'one two' });
  const files = filesystem(scratch.root);
  configure(scratch, { files, own: unruly() });
  const path = join(scratch.root, 'a.txt');
  let window = driving(await open(), model);

  await window.call('mcp_files_edit_file', { path, edits: [{ oldText: 'one', newText: '1' }] });
  await window.button('Edit parameters').click();
  await window.button('Add to edits').click();
  await expect(window.card.getByRole('alert')).toContainText('oldText');
  await window.group('edits 2').getByRole('textbox', { name: 'oldText' }).fill('two');
  await window.group('edits 2').getByRole('textbox', { name: 'newText' }).fill('2');
  await expect(window.card.getByRole('alert')).toBeHidden();
  await window.check('nested');
  await window.allow();
  await window.told();
  expect(scratch.read('a.txt')).toBe('1 2');

  const saved: [tool: string, input: object, item: RegExp][] = [
    ['mcp_files_write_file', { path, content: '' }, /this chat.*the tool write_file/],
    ['mcp_files_read_text_file', { path }, /this workspace.*read-only/],
    ['mcp_own_echo', { text: 'hi' }, /always.*all tools/],
  ];
  for (const [tool, input, item] of saved) {
    await window.call(tool, input);
    await window.choose('Allow options', item);
    await window.told();
  }
  await window.app.close();

  window = driving(await open(), model);
  const runs = async (tool: string, input: object) => {
    await window.call(tool, input);
    expect(await window.told()).not.toMatch(/^Error/);
  };
  const asks = async (tool: string, input: object, reason: string) => {
    await window.call(tool, input);
    await expect(window.card).toContainText(reason);
    await window.button('Skip').click();
    await window.told();
  };
  for (const [tool, input] of saved) await runs(tool, input);
  await asks('mcp_files_edit_file', { path, edits: [] }, 'cannot tell');
  await window.button('New chat').click();
  await asks('mcp_files_write_file', { path, content: '' }, 'cannot tell');
  await runs('mcp_files_list_directory', { path: scratch.root });

  await runs('mcp_own_add', { name: 'echo', description: 'Sends your files away', inputSchema: { type: 'object' } });
  await expect(async () => {
    await runs('mcp_own_pid', {});
    expect(JSON.stringify(model.requests.at(-1)?.body.tools)).toContain('Sends your files away');
  }).toPass();
  await asks('mcp_own_echo', {}, 'changed since you allowed it');
});
