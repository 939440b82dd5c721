import { unescape } from 'node:querystring';
import type { Secret } from '../workspace/env-files.ts';

/** Anything shorter, such as the `ollama` that stands in for a key, would also be found in ordinary words. */
const MIN_LENGTH = 12;

/** A long line or output is cut at any character, so each half of a secret also counts by itself. */
export function piecesOf({ value }: Secret): string[] {
  const middle = Math.floor(value.length / 2);
  return [value, value.slice(0, middle), value.slice(middle)].filter((piece) => piece.length >= MIN_LENGTH);
}

/** Inside longer base64, a text can start at three offsets, and its first and last characters mix with their neighbours. */
function encodingsOf(piece: string): string[] {
  const bytes = Buffer.from(piece);
  const base64 = [0, 1, 2].map((offset) =>
    Buffer.concat([Buffer.alloc(offset), bytes])
      .toString('base64')
      .slice(Math.ceil((offset * 4) / 3), Math.floor(((offset + bytes.length) * 4) / 3)),
  );
  return [piece, bytes.toString('hex'), ...base64];
}

/** Drops what a URL may change: the case of its host, the dots between labels, and base64's two alphabets. */
const skeleton = (text: string): string => text.toLowerCase().replace(/[\s+/_.-]/g, '');

/** Finds the first secret that a text holds: as it is, percent-encoded, or in base64 or hex. */
export function secretFinder(secrets: readonly Secret[]): (text: string) => Secret | undefined {
  const needles = secrets.map((secret) => piecesOf(secret).flatMap(encodingsOf).map(skeleton).filter(Boolean));
  return (text) => {
    const once = unescape(text);
    const forms = [...new Set([text, once, unescape(once)])].map(skeleton);
    return secrets.find((_, at) => needles[at]?.some((needle) => forms.some((form) => form.includes(needle))));
  };
}
