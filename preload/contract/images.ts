import type { Content, Image } from './content.ts';

/** In base64 characters. It is Anthropic's limit, which is the lowest. */
export const MAX_SIZE = 5 * 2 ** 20;
const MAX_IMAGES = 20;

const signatures: [mediaType: string, start: RegExp][] = [
  ['image/png', /^\x89PNG/],
  ['image/jpeg', /^\xff\xd8\xff/],
  ['image/gif', /^GIF8/],
  ['image/webp', /^RIFF[^]{4}WEBP/],
];

/** The type is read from the data, since providers reject an image whose declared type is wrong. */
export function typeOf(data: string): string | undefined {
  if (data.length % 4 !== 0 || /[^A-Za-z\d+/]/.test(data.replace(/==?$/, ''))) return undefined;
  const start = atob(data.slice(0, 16));
  return signatures.find(([, signature]) => signature.test(start))?.[0];
}

/** Content as a model can take it. Each image has its place marked in the text, with the reason if it is `unfit`. */
export function splitContent(content: readonly Content[]): { text: string; images: Image[]; unfit: Image[] } {
  const images: Image[] = [];
  const unfit: Image[] = [];
  const leaveOut = (image: Image, why: string): string => {
    unfit.push(image);
    return `[An image was left out: ${why}.]`;
  };
  const pieces = content.map((piece) => {
    if (piece.type === 'text') return piece.text;
    if (piece.data.length > MAX_SIZE) return leaveOut(piece, 'it is too large for a model');
    if (images.length >= MAX_IMAGES) return leaveOut(piece, `only ${MAX_IMAGES} are passed on`);
    const data = piece.data.replace(/\s/g, '');
    const mediaType = typeOf(data);
    if (!mediaType) return leaveOut(piece, 'it is not a PNG, JPEG, GIF or WebP');
    return `[Image ${images.push({ type: 'image', mediaType, data })}]`;
  });
  return { text: pieces.join('\n'), images, unfit };
}
