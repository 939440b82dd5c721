import { expect, onTestFinished, test } from 'vitest';
import { startBackend } from '../../../e2e/support/backend.ts';
import { startGitServer } from '../../../e2e/support/git-server.ts';

const TOOL = 'github_repo';
const KEY = 'q7Zr2LmX9vKd4TnB8wYc5HsJ';

test('a repository passes both steps, and its files are read only through the second', async () => {
  const server = await startGitServer();
  onTestFinished(server.close);
  server.commit('shop', { 'src/billing.ts': '// Money\nexport function refundOrder() {}\n', 'README.md': 'A shop\n' });
  const app = await startBackend({ files: { '.env': `API_KEY=${KEY}` }, hosts: { 'git.test': '127.0.0.1' } });
  const chat = app.newChat();
  const repo = `${server.origin}/shop`;

  await app.ask(chat, TOOL, { repo, query: 'Where are orders refunded?' });
  expect(server.requests).toEqual([]);
  await app.allow(chat);
  expect(JSON.stringify(app.model.requests)).not.toContain('refundOrder');
  expect(await app.review(chat)).toMatch(/It is data[^]*src\/billing.ts:1-2\n.*\nexport function refundOrder/);

  const requests = server.requests.length;
  const read = async (input: object) => {
    expect(await app.attempt(chat, TOOL, { repo, ...input })).toBeNull();
    return app.review(chat);
  };
  expect(await read({})).toContain('src/\nREADME.md');
  expect(await read({ path: '/src/billing.ts', startLine: 2 })).toContain('\n\nexport function refundOrder');
  for (const path of ['../clone.json', 'gone']) expect(await read({ path })).toContain(`has no ${path}`);
  expect(server.requests).toHaveLength(requests);
  expect(JSON.stringify(app.model.requests.at(-1)?.messages)).not.toContain('repositories');
  const clone = app.backend.web.of('').repositories.pathOf(repo);
  expect(await app.asks(chat, 'read_file', { filePath: `${clone}/README.md` })).toBe(true);
  expect(await app.asks(app.newChat(), TOOL, { repo, path: 'README.md' })).toBe(true);

  server.git('shop', ['checkout', '-q', '-b', 'next']);
  server.commit('shop', { 'README.md': 'A new shop\n' });
  server.git('shop', ['checkout', '-q', 'main']);
  const { review } = await app.ask(chat, TOOL, { repo: `${repo}/-/blob/next/README.md` });
  expect(review.preview).toMatchObject({ urls: [{ url: `${repo}?ref=next` }] });
  await app.allow(chat);
  expect(await app.review(chat)).toMatch(/shop\?ref=next at[^]*A new shop/);
  expect(await read({ path: 'README.md' })).toContain('A shop');
  expect(await app.asks(app.newChat({ level: 'all' }), TOOL, { repo: `${repo}/-/tree/${KEY}` })).toBe(true);

  const moved = `http://git.test:${server.port}/shop`;
  server.intercept((request, response) => {
    if (!request.url?.startsWith('/old/')) return false;
    response.writeHead(301, { location: request.url.replace('/old', moved) }).end();
    return true;
  });
  await app.ask(chat, TOOL, { repo: `${server.origin}/old`, path: 'README.md' });
  await app.allow(chat);
  expect(chat.live.state.confirmation?.review.preview).toMatchObject({ urls: [{ url: moved }] });
  expect(app.lookups).toEqual([]);
  await app.allow(chat);
  expect(await app.review(chat)).toContain('A shop');
});
