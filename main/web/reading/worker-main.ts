import { serve } from '../../processes/worker.ts';
import { extract } from './extract.ts';
import type { CutPage, Download } from './page.ts';
import { hiddenIn, partsOf } from './parts.ts';

async function read(download: Download, query: string | undefined, partSize: number): Promise<CutPage> {
  const { text, ...page } = await extract(download);
  return { ...page, parts: partsOf(text, query, partSize) };
}

const reading = { read, hiddenIn };
export type Reading = typeof reading;

serve(reading);
