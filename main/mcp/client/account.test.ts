import { readFileSync } from 'node:fs';
import { expect, test, vi } from 'vitest';
import { closing, createRun, setUp } from '../../../e2e/support/mcp/harness.ts';
import { startProtected, visit } from '../../../e2e/support/mcp/servers.ts';

async function start(remoteOptions = {}, config = {}) {
  const remote = await closing(startProtected(remoteOptions));
  const asked = (path) => remote.authority.requests.filter(({ url }) => url.startsWith(path));
  return { remote, asked, ...setUp({ ...remote.config, ...config }) };
}
const agreeing = () =>
  createRun({ askToOpen: vi.fn((_, url) => visit(url).then(() => ({ action: 'accept', values: {} }))) });
const hello = { message: 'hello' };

test.each(['http', 'sse'])('over %s, a start only asks for a sign-in, which outlasts a restart', async (type) => {
  const { server, options, remote, again } = await start({ type }, { headers: { 'X-Key': 'k' } });
  await server.start();
  expect(server.status).toMatchObject({ state: 'needs-sign-in', signedIn: false });
  expect([options.openBrowser.mock.calls, remote.authority.requests]).toEqual([[], []]);
  await server.signIn();
  expect(server.status).toEqual({ state: 'running', signedIn: true });
  expect(remote.authority.requests.filter(({ headers }) => headers['x-key'])).toEqual([]);
  const [token] = remote.authority.access.keys();
  expect(server.secrets).toContain(token);
  expect(server.log() + readFileSync(options.cacheFile, 'utf8')).not.toContain(token);

  const next = again();
  expect(next.server.status).toEqual({ state: 'stopped', signedIn: true });
  expect(await next.say('echo', hello)).toBe('Echo: hello');
  expect(options.openBrowser).toHaveBeenCalledTimes(1);
});

test('a token that expires mid-chat is refreshed in place, once for all calls', async () => {
  const { server, say, remote, asked } = await start();
  await server.signIn();
  for (const tokenRequests of [2, 3]) {
    remote.expireAccessTokens();
    expect(await Promise.all([say('echo', hello), say('echo', hello)])).toEqual(['Echo: hello', 'Echo: hello']);
    expect(asked('/token')).toHaveLength(tokenRequests);
  }
});

test('an outage of the authorization server does not sign the user out', async () => {
  const { server, say, remote } = await start();
  await server.signIn();
  remote.expireAccessTokens();
  remote.authority.state.isDown = true;
  await expect(say('echo', hello)).rejects.toThrow('could not be renewed just now');
  remote.authority.state.isDown = false;
  expect(await say('echo', hello)).toBe('Echo: hello');
});

test('a call asks for a sign-in when the grant is revoked, and respects a no', async () => {
  const { server, say, remote } = await start();
  await server.signIn();
  remote.expireAccessTokens();
  remote.authority.refresh.clear();
  await expect(say('echo', hello, createRun({ askToOpen: async () => ({ action: 'decline' }) }))).rejects.toThrow(
    'declined',
  );
  expect(server.status).toMatchObject({ state: 'needs-sign-in', signedIn: false });
  expect(await say('echo', hello, agreeing())).toBe('Echo: hello');
  expect(server.status).toEqual({ state: 'running', signedIn: true });
});

test('a call that needs a further scope asks for it, and keeps the earlier ones', async () => {
  const { server, say, asked } = await start();
  await server.signIn();
  const run = agreeing();
  expect(await say('get-sum', { a: 1, b: 2 }, run)).toContain('is 3');
  const [message, url] = run.askToOpen.mock.calls[0];
  expect([message, new URL(url).searchParams.get('scope')]).toEqual([expect.stringContaining('write'), 'read write']);
  expect(asked('/register')).toHaveLength(1);
});

test('Stop ends the wait for the browser, and closes the port', async () => {
  const { server, say } = await start();
  await server.signIn();
  const run = createRun({ onStatus: () => run.stop() });
  await expect(say('get-sum', { a: 1, b: 2 }, run)).rejects.toThrow('Stopped by the user');
  const callback = new URL(run.askToOpen.mock.calls[0][1]).searchParams.get('redirect_uri');
  await expect(fetch(callback)).rejects.toThrow('fetch failed');
});

test('signing out forgets the tokens, also without a start', async () => {
  const { server, again, secrets } = await start();
  await server.signIn();
  const next = again().server;
  await next.signOut();
  expect([[...secrets.values()], next.status]).toEqual([[''], { state: 'stopped', signedIn: false }]);
  await next.start();
  expect(next.status.state).toBe('needs-sign-in');
});

test('without registration it offers a token or a client id, and the latter works', async () => {
  const { server, remote } = await start({ registration: false });
  await server.signIn();
  expect(server.status).toMatchObject({
    state: 'needs-sign-in',
    message: expect.stringMatching(/"headers".*"clientId"/),
  });
  const { server: configured, say, options } = setUp({ ...remote.config, oauth: { clientId: 'mine' } });
  await configured.signIn();
  expect(options.openBrowser.mock.calls[0][0]).toContain('client_id=mine');
  remote.expireAccessTokens();
  expect(await say('echo', hello)).toBe('Echo: hello');
});

test('a return with the wrong state is ignored, and a refusal is shown', async () => {
  const { server, options } = await start();
  options.openBrowser.mockImplementation(async (url) => {
    const { redirect_uri: back, state } = Object.fromEntries(new URL(url).searchParams);
    await visit(`${back}?code=forged&state=other`);
    await visit(`${back}?error=access_denied&state=${state}`);
  });
  await server.signIn();
  expect(server.status).toMatchObject({ state: 'needs-sign-in', message: 'The sign-in was refused: access_denied' });
});

test('a sign-in page that is not on the web is never opened', async () => {
  const { server, options, remote } = await start();
  remote.authority.state.metadata = { authorization_endpoint: 'file:///program' };
  await server.signIn();
  expect(server.status.message).toContain('not an http or https address');
  expect(options.openBrowser).not.toHaveBeenCalled();
});
