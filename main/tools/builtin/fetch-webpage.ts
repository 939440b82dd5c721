import { STATUS_CODES } from 'node:http';
import { z } from 'zod';
import { messageOf } from '../../../preload/contract/errors.ts';
import type { UrlEffect } from '../../../preload/contract/permissions.ts';
import { counted } from '../../../preload/contract/text.ts';
import { webUrl } from '../../approvals/addresses.ts';
import { type Download, download, DOWNLOAD_LIMITS } from '../../web/download.ts';
import type { Page } from '../../web/reading/page.ts';
import { partsOf } from '../../web/reading/parts.ts';
import type { ChatWeb, KeptPage } from '../../web/web.ts';
import { describeSize } from '../../workspace/text-file.ts';
import { defineTool, firstLine, type ToolResult } from '../tool.ts';
import { hasResponse, IS_DATA, urlEffect, type Visit, visitAll } from './visiting.ts';

const MAX_URLS = 10;
/** In characters, for one page and for all pages of a call. */
const PART_SIZE = 20_000;
const CALL_SIZE = 60_000;

type Body = Extract<Download, { type: 'body' }>;

/** What a call says of one address. */
interface Section {
  url: string;
  text: string;
  hidden?: string[];
  failed?: true;
}

const failed = (url: string, why: string): Section => ({ url, text: `Not fetched. ${why}`, failed: true });
const describeStatus = (status: number): string => `The server answered ${status} ${STATUS_CODES[status] ?? ''}`.trim();

/** An API explains an error in its body. A site's error page is not worth a review. */
async function fetchOnce({ network }: ChatWeb, url: string, signal: AbortSignal): Promise<Download> {
  const answer = await download(network, url, signal);
  if (answer.type === 'body' && answer.status >= 300 && (!/json/i.test(answer.contentType) || !answer.bytes.length))
    throw new Error(`${describeStatus(answer.status)}.`);
  return answer;
}

async function pageOf({ reader }: ChatWeb, body: Body, signal: AbortSignal): Promise<Page> {
  const { url, contentType, bytes, status, truncated } = body;
  const page = await reader.read({ url, contentType, bytes }, signal);
  const notes = [
    ...(status >= 300 ? [`${describeStatus(status)}.`] : []),
    ...(truncated ? [`Only its first ${describeSize(DOWNLOAD_LIMITS.bytes)} were fetched.`] : []),
  ];
  return { ...page, notes: [...notes, ...page.notes] };
}

/** A passage may be cut between parts, and then its pieces are looked for. */
function hiddenIn(part: string, passages: readonly string[]): string[] {
  const isIn = (text: string): boolean => part.includes(text);
  return passages.flatMap((passage) => (isIn(passage) ? passage : (passage.match(/.{20,200}/gu) ?? []).filter(isIn)));
}

function sectionOf(url: string, { source, parts, ...page }: KeptPage, part: number): Section {
  if (part > parts.length) return { url, text: `It has only ${counted(parts.length, 'part')}.`, failed: true };
  const head = [
    source.subject !== url && `Redirected to: ${source.subject}`,
    page.title && `Title: ${page.title}`,
    ...page.notes.map((note) => `[${note}]`),
  ];
  const next = part < parts.length ? ` The page was cut. Read on with part ${part + 1}.` : '';
  const foot = parts.length > 1 && `[Part ${part} of ${parts.length}.${next}]`;
  const text = [head.filter(Boolean).join('\n'), parts[part - 1], foot].filter(Boolean).join('\n\n');
  return { url, text, hidden: parts.length > 1 ? hiddenIn(text, page.hidden) : page.hidden };
}

function resultOf(sections: readonly Section[], isFromWeb: boolean): ToolResult {
  const text = [...(isFromWeb ? [IS_DATA] : []), ...sections.map((each) => `URL: ${each.url}\n${each.text}`)];
  const failures = sections.filter((each) => each.failed);
  const result = { text: text.join('\n\n'), hidden: sections.flatMap(({ hidden = [] }) => hidden) };
  if (failures.length === sections.length)
    return { ...result, status: 'error', summary: { note: firstLine(failures[0]?.text ?? '') } };
  return { ...result, summary: failures.length > 0 ? { note: `${failures.length} failed` } : undefined };
}

export const fetchWebpage = defineTool({
  name: 'fetch_webpage',
  references: ['web/fetch'],
  description: 'Read web pages or PDFs as text. Long ones come in parts, with what fits the query first.',
  readOnly: true,
  input: {
    urls: z.array(z.string()).min(1).max(MAX_URLS),
    query: z.string().max(10_000).optional(),
    part: z.int().min(0).optional(),
  },
  prepare: ({ urls: given, query, part: asked }, { web }) => {
    const part = asked || 1;
    const unfit: Section[] = [];
    const written = new Map<string, string>();
    for (const text of given) {
      try {
        written.set(webUrl(text).href, text);
      } catch (error) {
        unfit.push(failed(text.slice(0, 200), messageOf(error)));
      }
    }
    const urls = [...written.keys()];
    if (urls.length === 0) throw new Error(unfit.map(({ url, text }) => `${url}: ${text}`).join('\n'));
    // The first part is always fresh, since the page may be one that the model is working on.
    const kept = new Map(urls.map((url) => [url, part > 1 ? web.keptPage(url) : undefined]));
    const partSize = Math.min(PART_SIZE, Math.floor(CALL_SIZE / urls.length));
    const responses: UrlEffect[] = [];

    const show = (url: string, page: KeptPage): Section => {
      for (const address of new Set([url, page.source.subject])) web.keepPage(address, page);
      return sectionOf(url, page, part);
    };
    const conclude = async (visit: Visit<Body>, signal: AbortSignal): Promise<Section> => {
      const { start, source, value, failure = '' } = visit;
      if (hasResponse(visit)) responses.push(urlEffect('response', source));
      if (!value) return failed(start, failure);
      try {
        const { text, ...page } = await pageOf(web, value, signal);
        return show(start, { ...page, source, parts: partsOf(text, query, partSize) });
      } catch (error) {
        signal.throwIfAborted();
        return { url: start, text: `Fetched, but not read. ${messageOf(error)}`, failed: true };
      }
    };

    return {
      effects: urls.map((subject) => ({ ...urlEffect('request', { subject }), kept: kept.get(subject) && true })),
      responseEffects: () => responses,
      label: { action: 'fetch', subject: urls.join(' ') },
      question: urls.length === 1 ? 'Fetch this page?' : `Fetch these ${urls.length} pages?`,
      preview: () => ({ kind: 'urls', urls: urls.map((url) => ({ url, written: written.get(url) })) }),
      run: async (run) => {
        const fresh = urls.filter((url) => !kept.get(url));
        const visits = await visitAll<Body>(fresh, run, web.network, (url) => fetchOnce(web, url, run.signal));
        const sections = await Promise.all(visits.map((visit) => conclude(visit, run.signal)));
        for (const [url, page] of kept) {
          if (!page) continue;
          responses.push(urlEffect('response', page.source));
          sections.push(show(url, page));
        }
        const ordered = sections.toSorted((a, b) => urls.indexOf(a.url) - urls.indexOf(b.url));
        return resultOf([...ordered, ...unfit], responses.length > 0);
      },
    };
  },
});
