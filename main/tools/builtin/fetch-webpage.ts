import { z } from 'zod';
import { messageOf } from '../../../preload/contract/errors.ts';
import type { UrlEffect } from '../../../preload/contract/permissions.ts';
import { counted } from '../../../preload/contract/text.ts';
import { webUrl } from '../../approvals/addresses.ts';
import { type Download, download, DOWNLOAD_LIMITS } from '../../web/download.ts';
import type { Network } from '../../web/network.ts';
import type { KeptPage } from '../../web/web.ts';
import { describeSize } from '../../workspace/text-file.ts';
import { defineTool, firstLine, type ToolResult } from '../tool.ts';
import { IS_DATA, keptPublic, responsesOf, urlEffect, type Visit, visitAll } from './visiting.ts';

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
// An import of node:http would load all of Node's fetch at launch.
const describeStatus = (status: number): string =>
  `The server answered ${status} ${process.getBuiltinModule('node:http').STATUS_CODES[status] ?? ''}`.trim();

/** An API explains an error in its body. A site's error page is not worth a review. */
async function fetchOnce(network: Network, url: string, signal: AbortSignal): Promise<Download> {
  const answer = await download(network, url, signal);
  if (answer.type === 'body' && answer.status >= 300 && (!/json/i.test(answer.contentType) || !answer.bytes.length))
    throw new Error(`${describeStatus(answer.status)}.`);
  return answer;
}

/** A site could redirect to one whose responses pass unreviewed, with a message for the model in the query. */
function nameOf(asked: string, answered: string): string {
  const { origin, pathname, search } = new URL(answered);
  return search === new URL(asked).search ? answered : origin + pathname;
}

function notesOf({ status, truncated }: Body): string[] {
  return [
    ...(status >= 300 ? [`${describeStatus(status)}.`] : []),
    ...(truncated ? [`Only its first ${describeSize(DOWNLOAD_LIMITS.bytes)} were fetched.`] : []),
  ];
}

function textOf(url: string, { source, parts, title, notes }: KeptPage, part: number): string {
  const head = [
    source.subject !== url && `Redirected to: ${nameOf(url, source.subject)}`,
    title && `Title: ${title}`,
    ...notes.map((note) => `[${note}]`),
  ];
  const next = part < parts.length ? ` The page was cut. Read on with part ${part + 1}.` : '';
  const foot = parts.length > 1 && `[Part ${part} of ${parts.length}.${next}]`;
  return [head.filter(Boolean).join('\n'), parts[part - 1], foot].filter(Boolean).join('\n\n');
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

    const show = async (url: string, page: KeptPage, signal: AbortSignal): Promise<Section> => {
      const { source, parts, hidden } = page;
      for (const address of new Set([url, source.subject])) web.keepPage(address, page);
      if (part > parts.length) return { url, text: `It has only ${counted(parts.length, 'part')}.`, failed: true };
      const text = textOf(url, page, part);
      return { url, text, hidden: parts.length > 1 ? await web.reader.hiddenIn(text, hidden, signal) : hidden };
    };
    const conclude = async (visit: Visit<Body>, signal: AbortSignal): Promise<Section> => {
      const { start, source, value, failure = '' } = visit;
      responses.push(...responsesOf(visit));
      if (!value) return failed(start, failure);
      try {
        const body = { url: nameOf(start, value.url), contentType: value.contentType, bytes: value.bytes };
        const page = await web.reader.read(body, query, partSize, signal);
        return await show(start, { ...page, source, notes: [...notesOf(value), ...page.notes] }, signal);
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
        const visits = await visitAll<Body>(fresh, run, web.network, (url, addresses) =>
          fetchOnce(keptPublic(web.network, addresses), url, run.signal),
        );
        const sections = await Promise.all(visits.map((visit) => conclude(visit, run.signal)));
        for (const [url, page] of kept) {
          if (!page) continue;
          responses.push(urlEffect('response', page.source));
          sections.push(await show(url, page, run.signal));
        }
        const ordered = sections.toSorted((a, b) => urls.indexOf(a.url) - urls.indexOf(b.url));
        return resultOf([...ordered, ...unfit], responses.length > 0);
      },
    };
  },
});
