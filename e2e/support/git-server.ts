import { execFileSync, spawn } from 'node:child_process';
import { mkdirSync } from 'node:fs';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { join } from 'node:path';
import { serveHttp } from './loopback.ts';
import { createScratch, type Files } from './scratch.ts';

export type GitServer = Awaited<ReturnType<typeof startGitServer>>;

/** Returns true if it has taken the request. */
type Interceptor = (request: IncomingMessage, response: ServerResponse) => boolean;

/** Real repositories over HTTP on loopback, through `git http-backend`. It also answers as a proxy for itself. */
export async function startGitServer() {
  const scratch = createScratch();
  const env = { ...scratch.variables, GIT_CONFIG_NOSYSTEM: '1' };
  let interceptor: Interceptor | undefined;

  const server = await serveHttp((request, response) => {
    if (interceptor?.(request, response)) return;
    const { pathname, search } = new URL(request.url ?? '', 'http://localhost');
    const backend = spawn('git', ['http-backend'], {
      stdio: ['pipe', 'pipe', 'ignore'],
      env: {
        ...env,
        GIT_PROJECT_ROOT: scratch.root,
        GIT_HTTP_EXPORT_ALL: '1',
        GIT_PROTOCOL: request.headers['git-protocol']?.toString(),
        PATH_INFO: pathname,
        QUERY_STRING: search.slice(1),
        REQUEST_METHOD: request.method,
        CONTENT_TYPE: request.headers['content-type'],
        HTTP_CONTENT_ENCODING: request.headers['content-encoding'],
      },
    });
    request.pipe(backend.stdin.on('error', () => undefined));
    response.on('close', () => backend.stdout.destroy());
    let head = Buffer.alloc(0);
    backend.stdout.on('data', function readHead(chunk: Buffer) {
      head = Buffer.concat([head, chunk]);
      const end = head.indexOf('\r\n\r\n');
      if (end < 0) return;
      const lines = head.toString('latin1', 0, end).split('\r\n');
      const { Status = '200', ...headers } = Object.fromEntries(lines.map((line) => line.split(': ')));
      response.writeHead(Number.parseInt(Status), headers).write(head.subarray(end + 4));
      backend.stdout.off('data', readHead).pipe(response);
    });
  });

  /** Runs git in the repository `name`, which is made on first use. */
  const git = (name: string, args: string[], input?: string) => {
    const cwd = join(scratch.root, name);
    if (mkdirSync(cwd, { recursive: true })) execFileSync('git', ['init', '-q', '-b', 'main'], { cwd, env });
    const identity = ['-c', 'user.name=Test', '-c', 'user.email=test@example.com'];
    return execFileSync('git', [...identity, ...args], { cwd, env, input, encoding: 'utf8', stdio: 'pipe' }).trim();
  };

  return {
    ...server,
    git,
    /** Commits the files to the repository at `${origin}/${name}`, and returns the commit. */
    commit: (name: string, files: Files) => {
      git(name, ['status']);
      scratch.write(Object.fromEntries(Object.entries(files).map(([path, content]) => [join(name, path), content])));
      git(name, ['add', '--force', '.']);
      git(name, ['commit', '-q', '-m', 'Change files']);
      return git(name, ['rev-parse', 'HEAD']);
    },
    intercept: (next: Interceptor | undefined) => void (interceptor = next),
    close: () => server.close().then(scratch.remove),
  };
}
