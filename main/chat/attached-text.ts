import { isUtf8 } from 'node:buffer';
import { getBOMEncoding, legacyHookDecode, normalizeEncoding } from '@exodus/bytes/encoding.js';
import { analyse } from 'chardet';

const SAMPLE_BYTES = 8192;
// oxlint-disable-next-line no-control-regex -- Controls that no text holds. Logs have bells, backspaces and escapes.
const BINARY = /[\0-\x06\x0E-\x19]/;

/** Without its mark, UTF-16 shows in the zero bytes of spaces, digits and Latin letters, which are all on one side. */
function wideEncodingOf(sample: Uint8Array): string | undefined {
  const [even = 0, odd = 0] = [0, 1].map((side) => sample.filter((byte, at) => byte === 0 && at % 2 === side).length);
  if (sample.length % 2 !== 0 || Math.max(even, odd) <= Math.max(sample.length / 32, 8 * Math.min(even, odd)))
    return undefined;
  return odd > even ? 'utf-16le' : 'utf-16be';
}

function guess(bytes: Uint8Array): string {
  const line =
    bytes.lastIndexOf(
      0x0a,
      bytes.findIndex((byte) => byte > 0x7f),
    ) + 1;
  const fits = (name: string | null): name is string =>
    name !== null && !/^(utf|replacement)/.test(name) && !/[\uFFFD\x80-\x9F]/.test(legacyHookDecode(bytes, name));
  const likely = analyse(bytes.subarray(line, line + SAMPLE_BYTES)).map(({ name }) => normalizeEncoding(name));
  return likely.find(fits) ?? 'windows-1252';
}

/** A file's text, and its encoding if that had to be guessed. Undefined for a binary file. */
export function decodeText(bytes: Uint8Array): { text: string; guessed?: string } | undefined {
  const known = getBOMEncoding(bytes) ?? wideEncodingOf(bytes.subarray(0, SAMPLE_BYTES)) ?? (isUtf8(bytes) && 'utf-8');
  const encoding = known || guess(bytes);
  const text = legacyHookDecode(bytes, encoding);
  return BINARY.test(text) ? undefined : { text: text.replaceAll('\r\n', '\n'), ...(!known && { guessed: encoding }) };
}
