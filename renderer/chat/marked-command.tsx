import type { ReactNode } from 'react';
import type { Reason } from '../../preload/contract/permissions.ts';
import { Exact } from '../ui/exact.tsx';

/** A command line in which each part that asks is underlined. */
export function MarkedCommand({ line, reasons }: { line: string; reasons: readonly Reason[] }): ReactNode {
  const marks = reasons
    .flatMap(({ span, outcome, text }) => (span ? [{ start: span[0], end: span[1], outcome, text }] : []))
    .toSorted((a, b) => a.end - a.start - (b.end - b.start));
  const cuts = [...new Set([0, ...marks.flatMap(({ start, end }) => [start, end])])].toSorted((a, b) => a - b);
  return (
    <bdo dir="ltr">
      {cuts.map((cut, index) => {
        const innermost = marks.find(({ start, end }) => start <= cut && cut < end);
        return (
          <span key={cut} data-outcome={innermost?.outcome} title={innermost?.text}>
            <Exact text={line.slice(cut, cuts[index + 1])} />
          </span>
        );
      })}
    </bdo>
  );
}
