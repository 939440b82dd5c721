import './reasons.css';
import type { ReactNode } from 'react';
import type { Reason } from '../../preload/contract/permissions.ts';
import { describeRule, visible } from '../../preload/contract/text.ts';
import { RuleLink } from '../settings/rule-link.tsx';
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
      {reasons.map(({ subject, outcome, ...reason }, index) => (
        <li key={index} data-outcome={outcome}>
          {marks[outcome]}
          {subject !== preview && <code title={subject}>{visible(subject.slice(0, 500))}</code>}
          <span>
            <ReasonText {...reason} />
          </span>
        </li>
      ))}
    </ul>
  );
}

function ReasonText({ text, rule }: Pick<Reason, 'text' | 'rule'>): ReactNode {
  if (!rule) return visible(text);
  const name = describeRule(rule);
  const at = text.lastIndexOf(name);
  return (
    <>
      {visible(text.slice(0, at))}
      <RuleLink rule={rule} />
      {text.slice(at + name.length)}
    </>
  );
}
