import { appFetch } from './platform.ts';

const MAX_BYTES = 20 * 1024 * 1024;
const TIMEOUT_MS = 30_000;

/** Fetches an image that the user has clicked, for a page that cannot reach the network itself. */
export async function loadImage(url: string): Promise<string> {
  const response = await appFetch(url, { signal: AbortSignal.timeout(TIMEOUT_MS) });
  const type = /^image\/[\w.+-]+/.exec(response.headers.get('content-type') ?? '')?.[0];
  if (!response.ok || !response.body || !type) {
    await response.body?.cancel();
    throw new Error(response.ok ? `${url} is not an image.` : `${url} answered with status ${response.status}.`);
  }
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of response.body) {
    if ((size += chunk.length) > MAX_BYTES) throw new Error(`${url} is larger than 20 MB.`);
    chunks.push(chunk);
  }
  return `data:${type};base64,${Buffer.concat(chunks).toString('base64')}`;
}
