import { createNetwork } from '../../main/desktop/network.ts';
import { download, DOWNLOAD_LIMITS } from '../../main/web/download.ts';
import type { Network } from '../../main/web/network.ts';

/** An Electron app that is only Belay's network, with what a test may call as globals. */
export interface NetworkApp {
  network: Network;
  get: typeof get;
}

const network = createNetwork();

async function get(url: string, limits: Partial<typeof DOWNLOAD_LIMITS> = {}) {
  const result = await download(network, url, new AbortController().signal, { ...DOWNLOAD_LIMITS, ...limits });
  if (result.type === 'redirect') return result;
  const { bytes, ...rest } = result;
  return { ...rest, size: bytes.length, text: Buffer.from(bytes.subarray(0, 100)).toString() };
}

Object.assign(globalThis, { network, get } satisfies NetworkApp);
