import { tooLarge } from './failures.ts';
import { errorInstead, Lines } from './lines.ts';

interface StreamOptions {
  limit: number;
  signal: AbortSignal | undefined;
  /** Whether it carries the answers to several requests, and so must go on after one that is too large. */
  isShared: boolean;
  /** `canResume` says that the stream has named an event, from which the SDK will ask for the rest. */
  onEnd: (error: Error, canResume: boolean) => void;
}

/** Passes on server-sent events of a bounded size, and tells when they end, which the SDK keeps to itself. */
export function watchEvents(body: ReadableStream<Uint8Array>, options: StreamOptions): ReadableStream<Uint8Array> {
  const { limit, signal, isShared, onEnd } = options;
  let output: TransformStreamDefaultController<Uint8Array>;
  let [eventBytes, hasId, isTooLarge] = [0, false, false];
  const lines = new Lines(limit, {
    line: (line) => {
      eventBytes = line.length <= 2 && !line.toString().trim() ? 0 : eventBytes + line.length;
      isTooLarge ||= eventBytes > limit;
      hasId ||= line.toString('latin1', 0, 3) === 'id:';
      if (!isTooLarge) output.enqueue(line);
    },
    overlong: (edges) => {
      isTooLarge ||= !isShared;
      const error = errorInstead(edges, tooLarge(limit));
      if (error) output.enqueue(Buffer.from(`data: ${JSON.stringify(error)}\n`));
    },
  });
  const { readable, writable } = new TransformStream<Uint8Array, Uint8Array>({
    start: (controller) => void (output = controller),
    transform(chunk) {
      lines.push(Buffer.from(chunk.buffer, chunk.byteOffset, chunk.length));
      isTooLarge ||= isShared ? lines.isEndless : lines.isOverlong;
      if (isTooLarge) throw new Error(tooLarge(limit));
    },
  });
  const ended = (): void => {
    const why = isTooLarge ? tooLarge(limit) : 'The server hung up before it answered. The call may have run.';
    // The last events are still on their way through the SDK.
    setImmediate(() => onEnd(new Error(why), hasId && !isTooLarge));
  };
  body.pipeTo(writable, { signal }).then(ended, ended);
  return readable;
}
