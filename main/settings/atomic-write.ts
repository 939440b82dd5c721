import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';

/**
 * Gives a function that replaces a file in one step and keeps its mode and owner.
 * That function is synchronous, so that nothing else in Belay can write between a check and the write.
 */
export async function atomicWriter(): Promise<(path: string, content: string | Buffer) => void> {
  const { default: writeFileAtomic } = await import('write-file-atomic');
  return (path, content) => {
    mkdirSync(dirname(path), { recursive: true });
    // The library's own write takes no notice when a full disk accepts only part, and would install that part.
    writeFileAtomic.sync(path, '', { tmpfileCreated: (temporary) => writeFileSync(temporary, content) });
  };
}
