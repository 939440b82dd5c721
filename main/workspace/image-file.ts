import { open } from 'node:fs/promises';
import type { Image } from '../../preload/contract/content.ts';
import { MAX_SIZE, typeOf } from '../../preload/contract/images.ts';

/** Base64 makes four characters of three bytes. */
export const MAX_IMAGE_BYTES = (MAX_SIZE / 4) * 3;
const SIGNATURE_BYTES = 12;

/** A file as a model takes it, or undefined if its content, whatever its name, is no such image. */
export async function readImage(path: string): Promise<Image | 'too large' | undefined> {
  const file = await open(path);
  try {
    const { buffer } = await file.read(Buffer.alloc(SIGNATURE_BYTES), { position: 0 });
    const mediaType = typeOf(buffer.toString('base64'));
    if (!mediaType) return undefined;
    if ((await file.stat()).size > MAX_IMAGE_BYTES) return 'too large';
    return { type: 'image', mediaType, data: await file.readFile('base64') };
  } finally {
    await file.close();
  }
}
