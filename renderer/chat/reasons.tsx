import type { ReactNode } from 'react';
import type { Reason } from '../../preload/contract/permissions.ts';
import { visible } from '../../preload/contract/text.ts';
import { Icon } from '../ui/icon.tsx';

const marks: Record<Reason['outcome'], ReactNode> = {
  allowed: <Icon name="check" className="good" />,
  flagged: <Icon name="warning" className="amber" />,
  uncovered: <Icon name="question" className="amber" />,
};

/** A verdict, part by part. A part that is all of `preview` is not repeated. */
export function Reasons({ reasons, preview }: { reasons: readonly Reason[]; preview: string }): ReactNode {
  return (
    <ul className="plain reasons" aria-label="Reasons">
      {reasons.map(({ subject, outcome, text }, index) => (
        <li key={index} data-outcome={outcome}>
          {marks[outcome]}
          {subject !== preview && <code>{visible(subject.slice(0, 500))}</code>}
          <span>{visible(text)}</span>
        </li>
      ))}
    </ul>
  );
}
