import { fileURLToPath, pathToFileURL } from 'node:url';
import { realPath } from '../paths.ts';

export const uriOf = (path: string): string => pathToFileURL(path).href;

/** Servers spell a URI in their own way, so files are told apart by real path. Any other URI stays as it is. */
export function pathOf(uri: string): string {
  try {
    return realPath(fileURLToPath(uri));
  } catch {
    return uri;
  }
}
