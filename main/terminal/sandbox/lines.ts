import type { Readable } from 'node:stream';

const MAX_LINE_LENGTH = 32_000_000;

/** Hands on each line of JSON. A line that is too long, or that `receive` rejects, destroys the stream. */
export function readMessages(stream: Readable, receive: (message: unknown) => void): void {
  let rest = '';
  stream.setEncoding('utf8').on('data', (text: string) => {
    const lines = text.split('\n');
    lines[0] = rest + lines[0];
    rest = lines.pop() ?? '';
    try {
      if (rest.length > MAX_LINE_LENGTH) throw new Error('A message is too long');
      for (const line of lines) receive(JSON.parse(line));
    } catch (error) {
      stream.destroy(new Error('It sent what cannot be understood', { cause: error }));
    }
  });
}
