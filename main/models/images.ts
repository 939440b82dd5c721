import { hash } from 'node:crypto';
import type { Image } from '../../preload/contract/content.ts';
import type { Symptoms } from './symptoms.ts';

const digests = new WeakMap<Image, string>();

/** By content, because each turn reads the chat anew. */
export function digestOf(image: Image): string {
  const digest = digests.get(image) ?? hash('sha1', image.data);
  digests.set(image, digest);
  return digest;
}

/** Servers word this in too many ways to list, so any rejection is worth one try without the images. */
export function mayBlameImages({ status = 0, detail }: Symptoms): boolean {
  return [400, 413, 415, 422].includes(status) || (status >= 400 && /image|vision|multimodal/i.test(detail));
}
