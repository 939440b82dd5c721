import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';

/** A stand-in for Hugging Face on a loopback port. `files` are by path, in every repository but `no/such`. */
export async function startHub(files: Record<string, Buffer>) {
  const tree = Object.entries(files).map(([path, bytes]) => ({
    type: 'file',
    path,
    size: bytes.length,
    lfs: { oid: createHash('sha256').update(bytes).digest('hex') },
  }));
  /** The Range header of each download. */
  const ranges: (string | undefined)[] = [];
  /** How it misbehaves in the next downloads, one each. */
  const faults: ('hang' | 'drop' | 'no-ranges' | 'damage')[] = [];

  function sendFile(response: ServerResponse, bytes: Buffer, range: string | undefined): void {
    ranges.push(range);
    const fault = faults.shift();
    const start = fault === 'no-ranges' ? 0 : Number(/^bytes=(\d+)-$/.exec(range ?? '')?.[1] ?? 0);
    const rest = bytes.subarray(start);
    const span = start > 0 && { 'content-range': `bytes ${start}-${bytes.length - 1}/${bytes.length}` };
    response.writeHead(span ? 206 : 200, { 'content-length': rest.length, ...span });
    const half = rest.subarray(0, rest.length >> 1);
    if (fault === 'hang') response.write(half);
    else if (fault === 'drop') response.write(half, () => response.socket?.end());
    else response.end(fault === 'damage' ? Buffer.alloc(rest.length) : rest);
  }

  const server = createServer((request, response) => {
    const path = decodeURIComponent(new URL(request.url ?? '/', 'http://127.0.0.1').pathname);
    const [, file] = path.split('/resolve/main/');
    const bytes = path.startsWith('/cdn/') && files[path.slice('/cdn/'.length)];
    if (path.includes('no/such')) response.writeHead(401).end();
    else if (path.endsWith('/tree/main')) response.end(JSON.stringify(tree));
    else if (file) response.writeHead(302, { location: `/cdn/${encodeURI(file)}` }).end();
    else if (bytes) sendFile(response, bytes, request.headers.range);
    else response.writeHead(404).end();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    ranges,
    faults,
    close: () => server.close().closeAllConnections(),
  };
}
