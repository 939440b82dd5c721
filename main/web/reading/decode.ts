import { isUtf8 } from 'node:buffer';
import { MIMEType } from 'node:util';
import { legacyHookDecode, normalizeEncoding } from '@exodus/bytes/encoding.js';
import sniff from 'html-encoding-sniffer';
import type { Download } from './page.ts';

const HTML_START = /^\s*(?:<\?xml[^>]*>\s*)?(?:<!--[^]*?-->\s*)?<(?:!doctype html|html|head|body)[\s>]/i;
const UNSPECIFIC = /^(?:|\*\/\*|.*\/(?:octet-stream|unknown|(?:x-|force-)download))$/;
const TEXTUAL = /^text\/|[/+](?:json|xml|(?:java|ecma)script)$/;
// oxlint-disable-next-line no-control-regex -- The "binary data bytes" of the MIME Sniffing standard.
const BINARY = /[\0-\x08\x0B\x0E-\x1A\x1C-\x1F]/g;

function mimeOf(header: string): MIMEType | undefined {
  try {
    // A header that was sent twice arrives joined by a comma.
    return new MIMEType(header.split(',')[0] ?? '');
  } catch {
    return undefined;
  }
}

/** Tells what a download is, and decodes it unless it is a PDF. Other binaries are refused. */
export function decode({ contentType, bytes }: Download): { kind: 'pdf' } | { kind: 'html' | 'text'; text: string } {
  const mime = mimeOf(contentType);
  const type = mime?.essence ?? '';
  const start = Buffer.from(bytes.subarray(0, 4096)).toString('latin1').replace(/^ï»¿/, '');
  if (start.startsWith('%PDF-') || (type === 'application/pdf' && start.includes('%PDF-'))) return { kind: 'pdf' };

  // What comes in place of a PDF is often a page that asks to sign in.
  const isUnknown = UNSPECIFIC.test(type) || type === 'application/pdf';
  const isHtml = type === 'text/html' || type === 'application/xhtml+xml' || (isUnknown && HTML_START.test(start));
  const xmlLabel = /^<\?xml[^>]*\sencoding\s*=\s*["']([\w.:-]+)/.exec(start)?.[1];
  // The standard looks for <meta> in the first 1,024 bytes. Browsers also follow one that comes later.
  const lateLabel = isHtml ? /<meta\s[^<>]*charset\s*=\s*["']?([\w.:-]+)/i.exec(start)?.[1] : undefined;
  const declared = normalizeEncoding(xmlLabel ?? lateLabel ?? '');
  const undeclared = isUtf8(bytes) ? 'utf-8' : 'windows-1252';
  const encoding = sniff(bytes, {
    xml: !isHtml,
    transportLayerEncodingLabel: mime?.params.get('charset') ?? undefined,
    // A declaration that could be read as ASCII is not in UTF-16.
    defaultEncoding: declared && !declared.startsWith('utf-16') ? declared : undeclared,
  });
  const text = legacyHookDecode(bytes, encoding);
  const sample = text.slice(0, 4096);
  if ((sample.match(BINARY)?.length ?? 0) > (TEXTUAL.test(type) ? 2 + sample.length / 50 : 0)) {
    const what = `${type.slice(0, 80) || 'of no stated type'}, ${bytes.length.toLocaleString('en')} bytes`;
    throw new Error(`This is a binary file (${what}). Only web pages, text and PDFs can be read.`);
  }
  return { kind: isHtml ? 'html' : 'text', text: text.replaceAll('\r\n', '\n') };
}
