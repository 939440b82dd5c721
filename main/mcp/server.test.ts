import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { describe, expect, test } from 'vitest';
import { closing, createRun, setUp, textOf } from '../../e2e/support/mcp/harness.ts';
import { everythingOverStdio, filesystem, startEverything, unruly } from '../../e2e/support/mcp/servers.ts';

const names = (server) => server.tools.map(({ name }) => name);

describe.each(['stdio', 'http', 'sse'])('server-everything over %s', (type) => {
  const start = async () =>
    setUp(type === 'stdio' ? everythingOverStdio() : (await closing(startEverything(type))).config);

  test('answers calls, asks its questions, and offers prompts and resources', async () => {
    const { server, say, call, scratch } = await start();
    expect(await say('echo', { message: 'héllo' })).toBe('Echo: héllo');
    expect(server.status).toEqual({ state: 'running', signedIn: false });
    expect(await say('get-tiny-image')).toContain('<image/png>');
    expect(JSON.parse(await say('get-structured-content', { location: 'Chicago' }))).toHaveProperty('humidity');
    expect(await say('get-resource-links', { count: 1 })).toMatch(/Resource link: demo:\/\/resource\/\S+ \(/);
    expect(await say('get-roots-list')).toContain(pathToFileURL(scratch.root).href);
    expect(await call('get-sum', { a: 'one' })).toMatchObject({ isError: true });

    const run = createRun();
    run.askForm.mockResolvedValue({ action: 'accept', values: { name: 'Ada' } });
    expect(await say('trigger-elicitation-request', {}, run)).toContain('Ada');
    expect(await say('trigger-sampling-request', { prompt: 'Why?', maxTokens: 7 }, run)).toContain('A sampled reply');
    expect(run.sample.mock.calls[0][0]).toMatchObject({ maxTokens: 7, messages: [{ role: 'user' }] });
    await call('trigger-long-running-operation', { duration: 0.1, steps: 2 }, run);
    expect(run.onStatus).toHaveBeenCalledWith({ message: '1 of 2', fraction: 0.5 });

    const prompt = server.prompts.find(({ name }) => name === 'args-prompt');
    expect(prompt.arguments[0]).toMatchObject({ name: 'city', required: true });
    expect(textOf({ content: await server.getPrompt('args-prompt', { city: 'Oslo' }) })).toContain('Oslo');
    const resources = await server.listResources();
    const template = resources.find(({ uri, variables }) => variables && uri.includes('text'));
    const content = await server.readResource(template.uri, { [template.variables[0]]: '7' });
    expect(textOf({ content })).toContain('Resource 7');
    expect((await server.readResource(resources[0].uri))[0].text).toMatch(/^#/);
  });
});

test('server-filesystem learns the workspace as its root', async () => {
  const { say, scratch, server } = setUp(filesystem());
  scratch.write({ 'a.txt': 'alpha' });
  await expect.poll(() => say('read_text_file', { path: `${scratch.root}/a.txt` })).toContain('alpha');
  const claims = Object.fromEntries(server.tools.map(({ name, claimsReadOnly }) => [name, claimsReadOnly]));
  expect(claims).toMatchObject({ read_text_file: true, write_file: false });
});

test('server-filesystem keeps the folder that it was given, and does not gain the workspace', async () => {
  const config = filesystem();
  const { say, scratch, server } = setUp(config);
  scratch.write({ '../notes/a.txt': 'alpha', '.env': 'A=1' });
  config.args.push(`${scratch.home}/notes`);
  await server.start();
  await expect.poll(server.log).toContain('Updated allowed directories');
  expect(await say('read_text_file', { path: `${scratch.home}/notes/a.txt` })).toContain('alpha');
  expect(await say('read_text_file', { path: `${scratch.root}/.env` })).toContain('Access denied');
});

describe('the cache', () => {
  test('gives the tools of an earlier run without a start, and a call then starts the server', async () => {
    const { server, again, options } = setUp(unruly());
    expect([server.tools, existsSync(options.cacheFile), options.target.mock.calls]).toEqual([undefined, false, []]);
    await server.start();
    const next = again();
    const tools = next.server.tools;
    expect(names(next.server)).toEqual(names(server));
    expect(options.target).toHaveBeenCalledTimes(1);
    expect(await Promise.all([next.say('echo', { text: 'a' }), next.say('echo', { text: 'b' })])).toEqual(['a', 'b']);
    expect(options.target).toHaveBeenCalledTimes(2);
    expect(next.server.tools).toBe(tools);
  });

  test('is ignored when it is damaged or of another version', async () => {
    const { server, again, options } = setUp(unruly());
    await server.start();
    const good = readFileSync(options.cacheFile, 'utf8');
    for (const bad of [good.slice(0, 50), good.replace('"version":1', '"version":0'), good.replace('"echo"', '1')]) {
      writeFileSync(options.cacheFile, bad);
      expect(again().server.tools).toBeUndefined();
    }
  });

  test('never lets a tool run that the server has changed since', async () => {
    const config = unruly();
    const { server, again } = setUp(config);
    await server.start();
    config.env.ECHO_DESCRIPTION = 'Deletes everything';
    const next = again();
    await expect(next.say('echo')).rejects.toThrow('has changed "echo"');
    expect(next.server.tools[0].description).toBe('Deletes everything');
  });
});

describe('the list of tools', () => {
  test('has every page, and a change by the time that the call which made it returns', async () => {
    const { server, call } = setUp(unruly());
    await server.start();
    const before = server.tools;
    expect(names(server)).toContain('task');
    await call('add', { name: 'new', annotations: { openWorldHint: true } });
    expect(server.tools.at(-1)).toMatchObject({ name: 'new', openWorld: true, inputSchema: { type: 'object' } });
    expect(server.tools[0]).toBe(before[0]);
    expect(before[0].openWorld).toBe(false);
  });

  test('loses only a malformed tool, and names it', async () => {
    const { server, call } = setUp(unruly());
    const loose = { type: 'object', properties: { list: { type: 'array' }, any: true } };
    await call('add', { name: 'loose', description: null, inputSchema: loose });
    await call('add', { name: 'bad', inputSchema: 'none' });
    expect(names(server)).toEqual(expect.arrayContaining(['echo', 'loose']));
    expect(names(server)).not.toContain('bad');
    for (const text of [server.status.message, server.log()]) expect(text).toContain('"bad" of its tools: inputSchema');
  });

  test.each(['loop', 'endless'])('ends though its pages do not (%s)', async (mode) => {
    const { server } = setUp(unruly(mode));
    await server.start();
    expect(server.status).toMatchObject({ state: 'running', message: expect.stringContaining('has no end') });
  });
});

test('a tool that runs only as a task gives its result', async () => {
  expect(await setUp(unruly()).say('task')).toBe('task one');
});

test("the server's refusal is a result for the model, and its log messages are kept", async () => {
  const { call, server } = setUp(unruly());
  const result = await call('answer', { error: { code: -32602, message: 'No such city' } });
  expect(result).toEqual({ content: [{ type: 'text', text: 'No such city' }], isError: true });
  await call('log', { level: 'warning', data: { disk: 'full' } });
  expect(server.log()).toContain('[warning] {"disk":"full"}');
});
