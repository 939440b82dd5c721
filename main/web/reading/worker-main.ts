import { parentPort } from 'node:worker_threads';
import { messageOf } from '../../../preload/contract/errors.ts';
import { extract } from './extract.ts';
import type { Download, Page } from './page.ts';

export type Reply = { page: Page } | { failure: string };

// oxlint-disable-next-line unicorn/require-post-message-target-origin -- A port has no origin.
const reply = (message: Reply): void => parentPort?.postMessage(message);

parentPort?.on('message', (download: Download) => {
  extract(download).then(
    (page) => reply({ page }),
    (error: unknown) => reply({ failure: messageOf(error) }),
  );
});
