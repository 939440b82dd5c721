import { memo, type ReactNode, useEffect, useId, useMemo, useState } from 'react';
import { CopyButton } from '../ui/copy-button.tsx';
import type { Job, Span } from './highlight-worker.ts';

/** Code is coloured and drawn in runs of lines, so that a growing block costs only its last one. */
const CHUNK = /(?:[^\n]*\n){0,39}[^\n]*\n?/g;

interface Coloured {
  text: string;
  spans: Span[];
}

let worker: Worker | undefined;
/** The blocks that wait for the worker. Each has one job at most. */
const waiting = new Map<string, (spans: Span[]) => void>();

function post(job: Job): void {
  if (!worker) {
    worker = new Worker(new URL('./highlight-worker.ts', import.meta.url), { type: 'module' });
    worker.addEventListener('message', ({ data: { block, spans } }: MessageEvent<{ block: string; spans: Span[] }>) => {
      const use = waiting.get(block);
      waiting.delete(block);
      use?.(spans);
    });
  }
  worker.postMessage(job, []);
}

function useColours(chunks: readonly string[], language: string): Coloured[] {
  const block = useId();
  const [done, setDone] = useState<Coloured[]>([]);
  useEffect(() => {
    const index = chunks.findIndex((chunk, at) => done[at]?.text !== chunk);
    const text = chunks[index];
    if (!language || text === undefined || waiting.has(block)) return;
    waiting.set(block, (spans) => setDone((before) => before.toSpliced(index, 1, { text, spans })));
    post({ block, language, index, text });
  }, [block, chunks, done, language]);
  useEffect(() => () => worker?.postMessage({ forget: block }, []), [block]);
  return done;
}

const Chunk = memo(function Chunk({ text, coloured }: { text: string; coloured: Coloured | undefined }): ReactNode {
  const known = coloured && text.startsWith(coloured.text) ? coloured : { text: '', spans: [] };
  return (
    <span className="chunk">
      {known.spans.map(([content, color], index) =>
        color ? (
          <span key={index} style={{ color }}>
            {content}
          </span>
        ) : (
          content
        ),
      )}
      {text.slice(known.text.length)}
      {'\n'}
    </span>
  );
});

export function CodeBlock({ code, language }: { code: string; language: string }): ReactNode {
  const chunks = useMemo(
    () => (code.match(CHUNK) ?? []).filter(Boolean).map((chunk) => chunk.replace(/\n$/, '')),
    [code],
  );
  const colours = useColours(chunks, language);
  return (
    <div className="code-block">
      <div className="line">
        <small className="grow clip">{language}</small>
        <CopyButton label="Copy code" text={code} />
      </div>
      <pre>
        <code>
          {chunks.map((text, index) => (
            <Chunk key={index} text={text} coloured={colours[index]} />
          ))}
        </code>
      </pre>
    </div>
  );
}
