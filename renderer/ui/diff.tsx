import { type ReactNode, useMemo, useState } from 'react';
import type { Hunk } from '../../preload/contract/permissions.ts';
import { counted } from '../../preload/contract/text.ts';
import { Exact } from './exact.tsx';

const PAGE = 1000;

interface Line {
  sign: string;
  number?: number;
  text: string;
}

function numbered(hunks: readonly Hunk[]): Line[] {
  return hunks.flatMap(({ oldStart, newStart, lines }, index) => {
    let [before, after] = [oldStart - 1, newStart - 1];
    const own = lines.map((line): Line => {
      const [sign, text] = [line.charAt(0), line.slice(1)];
      if (sign === '\\') return { sign, text };
      if (sign !== '+') before++;
      if (sign !== '-') after++;
      return { sign, text, number: sign === '-' ? before : after };
    });
    return index === 0 ? own : [{ sign: '\\', text: '⋯' }, ...own];
  });
}

export function Diff({ hunks }: { hunks: readonly Hunk[] }): ReactNode {
  const lines = useMemo(() => numbered(hunks), [hunks]);
  const [shown, setShown] = useState(PAGE);
  if (lines.length === 0) return <p className="muted">No line changes.</p>;
  return (
    <figure className="box diff mono" aria-label="Changes">
      {lines.slice(0, shown).map(({ sign, number, text }, index) => (
        <div key={index} data-sign={sign} data-gutter={number && `${number} ${sign}`}>
          <Exact text={text} />
        </div>
      ))}
      {lines.length > shown && (
        <button type="button" className="link" onClick={() => setShown(shown * 4)}>
          Show more of the {counted(lines.length - shown, 'remaining line')}
        </button>
      )}
    </figure>
  );
}
