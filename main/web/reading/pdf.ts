import { getDocumentProxy } from 'unpdf';
import { MAX_PDF_PAGES } from './limits.ts';
import type { Page } from './page.ts';

type Pdf = Awaited<ReturnType<typeof getDocumentProxy>>;

/** In points. */
const SMALLEST_LEGIBLE = 2;

async function readSheet(pdf: Pdf, number: number): Promise<{ text: string; hidden: string[] }> {
  const sheet = await pdf.getPage(number);
  const { items } = await sheet.getTextContent();
  sheet.cleanup();
  let text = '';
  let tiny = '';
  const hidden: string[] = [];
  for (const item of items) {
    if (!('str' in item)) continue;
    const piece = item.hasEOL ? `${item.str}\n` : item.str;
    text += piece;
    if (item.str.trim() ? item.height * sheet.userUnit < SMALLEST_LEGIBLE : tiny) tiny += piece;
    else if (tiny) {
      hidden.push(tiny.trim());
      tiny = '';
    }
  }
  return { text: text.trim(), hidden: tiny ? [...hidden, tiny.trim()] : hidden };
}

async function readSheets(pdf: Pdf): Promise<Page> {
  const count = Math.min(pdf.numPages, MAX_PDF_PAGES);
  const texts: string[] = [];
  const hidden: string[][] = [];
  for (let number = 1; number <= count; number++) {
    const sheet = await readSheet(pdf, number);
    if (sheet.text) texts.push(`## Page ${number}\n\n${sheet.text}`);
    hidden.push(sheet.hidden);
  }
  const notes: string[] = [];
  if (texts.length === 0) notes.push('The PDF holds no text that can be read. It may be a scan.');
  else if (texts.length < count)
    notes.push(`No text was found on ${count - texts.length} of the ${count} pages. They may be blank or scanned.`);
  if (count < pdf.numPages) notes.push(`Only the first ${count} of the PDF's ${pdf.numPages} pages were read.`);
  const { info } = await pdf.getMetadata();
  const title = 'Title' in info && typeof info.Title === 'string' ? info.Title : undefined;
  return { title, text: texts.join('\n\n'), hidden: hidden.flat(), notes };
}

export async function readPdf(bytes: Uint8Array): Promise<Page> {
  let pdf: Pdf | undefined;
  try {
    pdf = await getDocumentProxy(new Uint8Array(bytes), { verbosity: 0, useWasm: false });
    return await readSheets(pdf);
  } catch (error) {
    const isLocked = error instanceof Error && error.name === 'PasswordException';
    // The library's own message may quote the file, which the user has not seen yet.
    const message = isLocked ? 'The PDF needs a password.' : 'The PDF is damaged or incomplete.';
    throw new Error(message, { cause: error });
  } finally {
    await pdf?.loadingTask.destroy();
  }
}
