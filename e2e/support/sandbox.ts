import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { onTestFinished } from 'vitest';
import { git } from './commands.ts';
import { startShell } from './shells.ts';

/** A repository at the Sandbox level, and a chat in it. */
export async function startSandbox(options: Parameters<typeof startShell>[1] = {}, shell = 'bash') {
  const app = await startShell(shell, options);
  git(app.scratch, 'init', '--initial-branch=main');
  await app.backend.sandboxes.choose(app.scratch.root, true);
  app.chat.configure({ level: 'ask' });
  return {
    ...app,
    card: (command: string, more: object = {}) => app.ask(app.chat, 'run_in_terminal', { command, ...more }),
    verdict: () => app.events(app.chat).findLast((event) => event.type === 'decision')?.verdict,
  };
}

/** A web server outside the sandbox, which counts its requests. */
export async function serveOutside() {
  const outside = { hits: 0, port: 0 };
  const server = createServer((_request, response) => response.end(`served ${++outside.hits}`));
  await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve));
  onTestFinished(() => server.close().closeAllConnections());
  outside.port = (server.address() as AddressInfo).port;
  return outside;
}
