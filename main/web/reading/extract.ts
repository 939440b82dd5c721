import { decode } from './decode.ts';
import { readHtml } from './html/read-html.ts';
import { MAX_TEXT_LENGTH, MAX_TITLE_LENGTH } from './limits.ts';
import type { Download, Page } from './page.ts';
import { readPdf } from './pdf.ts';

/**
 * Characters that can carry a message and show nothing: tags, overrides of direction, and runs of others that are
 * longer than spelling and emoji need. The flags that are written with tags come first, to be passed over.
 */
const INVISIBLE =
  /\p{RGI_Emoji_Tag_Sequence}|(\p{DI}{3,4096}|[\u{E0000}-\u{E007F}]{1,2}|[\u202D\u202E][^\u202C\n]{0,4096}\u202C?)/gv;

const cut = (text: string, length: number): string => text.slice(0, length).toWellFormed();

async function pageOf(download: Download): Promise<Page> {
  const content = decode(download);
  if (content.kind === 'pdf') return readPdf(download.bytes);
  if (content.kind === 'html') return readHtml(content.text, download.url);
  return { text: content.text, hidden: [], notes: content.text.trim() ? [] : ['The response is empty.'] };
}

/** What a model reads of a download. Nothing in it is run, and nothing that it names is loaded. */
export async function extract(download: Download): Promise<Page> {
  const page = await pageOf(download);
  const title = cut(page.title?.replaceAll(/\s+/g, ' ').trim() ?? '', MAX_TITLE_LENGTH);
  const text = cut(page.text, MAX_TEXT_LENGTH);
  const notes = [...page.notes];
  if (text.length < page.text.length)
    notes.push(`The text was cut after ${MAX_TEXT_LENGTH.toLocaleString('en')} characters.`);
  const invisible = Array.from(`${title}\n${text}`.matchAll(INVISIBLE)).flatMap((match) => match[1] ?? []);
  return { ...(title && { title }), text, hidden: [...new Set([...page.hidden, ...invisible])], notes };
}
