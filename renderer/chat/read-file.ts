import type { Attachment } from '../../preload/contract/content.ts';
import { typeOf } from '../../preload/contract/images.ts';
import { MAX_ATTACHMENTS, MAX_FILE_MB, MAX_MESSAGE_MB } from '../../preload/contract/limits.ts';
import { request } from '../state/bridge.ts';
import { loadAttached, setAttached, useAttached } from './unsent.ts';

/** Anthropic's limit in a request with many images, which is the lowest. */
const MAX_PIXELS = 2000;
const MAX_PNG_BYTES = 2 ** 20;

/** Drawing it anew also turns it upright, and leaves behind where a photo was taken. */
async function scaled(file: File): Promise<{ blob: Blob; note?: string }> {
  const image = await createImageBitmap(file).catch(() => {
    throw new Error('The image is damaged, or not a PNG, JPEG, GIF, WebP, AVIF or BMP.');
  });
  const scale = Math.min(1, MAX_PIXELS / Math.max(image.width, image.height));
  const [width = 1, height = 1] = [image.width, image.height].map((side) => Math.max(1, Math.round(side * scale)));
  const canvas = new OffscreenCanvas(width, height);
  const context = canvas.getContext('2d');
  if (!context) throw new Error('The image could not be drawn.');
  context.imageSmoothingQuality = 'high';
  context.drawImage(image, 0, 0, width, height);
  image.close();
  const note = scale < 1 ? `Scaled to ${width} × ${height}.` : undefined;
  const png = file.type === 'image/jpeg' ? undefined : await canvas.convertToBlob();
  if (png && png.size <= MAX_PNG_BYTES) return { blob: png, note };
  // JPEG would make what is transparent black.
  Object.assign(context, { globalCompositeOperation: 'destination-over', fillStyle: 'white' });
  context.fillRect(0, 0, width, height);
  return { blob: await canvas.convertToBlob({ type: 'image/jpeg', quality: 0.88 }), note };
}

const sizeOf = ({ content }: Attachment): number =>
  content.reduce((sum, piece) => sum + (piece.type === 'text' ? piece.text : piece.data).length, 0);

/** Adds a file to a chat's draft, unless the user must say yes first. An error says why it cannot be added. */
export async function attachFile(chatId: string, file: File, allowed: boolean): Promise<'secret' | undefined> {
  const attached = (): Attachment[] => useAttached.getState()[chatId] ?? [];
  await loadAttached(chatId);
  if (attached().length >= MAX_ATTACHMENTS) throw new Error(`A message can hold ${MAX_ATTACHMENTS} attachments.`);
  if (file.size > MAX_FILE_MB * 2 ** 20) throw new Error(`It is larger than ${MAX_FILE_MB} MB.`);
  const whole = await file.bytes().catch(() => {
    throw new Error('It is a folder, or cannot be read.');
  });
  const isImage = typeOf(btoa(String.fromCodePoint(...whole.subarray(0, 12)))) ?? /^image\/(?!svg)/.test(file.type);
  const { blob, note } = isImage && whole.length > 0 ? await scaled(file) : {};
  const bytes = (await blob?.bytes()) ?? whole;
  const read = await request('attachments.read', { name: file.name, path: belay.pathOf(file), bytes, allowed });
  if (read === 'secret') return read;
  // A file that is attached again takes the place of its older copy. Pasted images share one name.
  const others = attached().filter(({ source }) => source !== belay.pathOf(file));
  const list = [...others, { ...read, ...(note && { note }) }];
  if (list.reduce((sum, each) => sum + sizeOf(each), 0) > MAX_MESSAGE_MB * 2 ** 20)
    throw new Error(`The attachments of a message can have ${MAX_MESSAGE_MB} MB together.`);
  setAttached(chatId, list);
  return undefined;
}
