import { networkFailure } from './failure.ts';
import type { Network } from './network.ts';

export type Download =
  | { type: 'redirect'; to: string }
  | { type: 'body'; url: string; status: number; contentType: string; bytes: Uint8Array; truncated: boolean };

/** `bytes` counts after decompression. */
export const DOWNLOAD_LIMITS = { bytes: 20 * 1024 * 1024, totalMs: 60_000, stallMs: 20_000 };

const REDIRECTS = new Set([301, 302, 303, 307, 308]);

function webUrl(text: string, base?: string): URL | undefined {
  const url = URL.parse(text, base);
  return url && /^https?:$/.test(url.protocol) ? url : undefined;
}

/** One request: a redirect is reported, never followed. A name and password in the URL are not sent. */
export async function download(
  network: Network,
  url: string,
  signal: AbortSignal,
  limits = DOWNLOAD_LIMITS,
): Promise<Download> {
  const target = webUrl(url);
  if (!target) throw new Error('Only http and https addresses can be fetched.');
  target.username = target.password = '';

  const own = new AbortController();
  const either = AbortSignal.any([signal, own.signal]);
  const giveUp = (what: string, ms: number): NodeJS.Timeout =>
    setTimeout(() => own.abort(new Error(`Timed out: ${target.host} ${what} ${ms / 1000} seconds.`)), ms);
  const total = giveUp('did not finish within', limits.totalMs);
  const stall = giveUp('sent nothing for', limits.stallMs);
  let location: string;
  try {
    const reply = await network.get(target.href, either);
    if (!REDIRECTS.has(reply.status) || reply.location === undefined) {
      stall.refresh();
      const chunks: Uint8Array[] = [];
      let size = 0;
      for await (const chunk of reply.body) {
        stall.refresh();
        chunks.push(chunk);
        size += chunk.length;
        if (size > limits.bytes) break;
      }
      either.throwIfAborted();
      const bytes = Buffer.concat(chunks, Math.min(size, limits.bytes));
      const { status, contentType } = reply;
      return { type: 'body', url, status, contentType, bytes, truncated: size > limits.bytes };
    }
    location = reply.location;
  } catch (error) {
    throw either.aborted ? either.reason : networkFailure(target.host, error);
  } finally {
    clearTimeout(total);
    clearTimeout(stall);
    own.abort();
  }

  const to = webUrl(location, target.href);
  if (!to) throw new Error(`${target.host} redirects to something that is not an http or https address.`);
  return { type: 'redirect', to: to.href };
}
