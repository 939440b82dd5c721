import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { download } from './download.mjs';

const checksum = createHash('sha256').update('runtime').digest('hex');

async function serve(status, body) {
  const server = createServer((_, response) => response.writeHead(status).end(body)).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const folder = mkdtempSync(path.join(tmpdir(), 'belay-download-'));
  onTestFinished(() => {
    server.close();
    rmSync(folder, { recursive: true });
  });
  return { url: `http://127.0.0.1:${server.address().port}/`, folder, file: path.join(folder, 'file') };
}

test('a download with the right checksum is saved', async () => {
  const { url, file } = await serve(200, 'runtime');
  await download(url, file, checksum);
  expect(readFileSync(file, 'utf8')).toBe('runtime');
});

test.each([
  [200, 'checksum'],
  [403, 'HTTP 403'],
])('a wrong body with status %i leaves no file', async (status, reason) => {
  const { url, folder, file } = await serve(status, 'something else');
  await expect(download(url, file, checksum)).rejects.toThrow(reason);
  expect(readdirSync(folder)).toEqual([]);
});
