import type { ReactNode } from 'react';
import { visible } from '../../preload/contract/text.ts';
import { useChat } from '../state/chat.ts';
import { Icon } from '../ui/icon.tsx';
import type { Call } from './log.ts';

/** Says on a card that a subagent asks. A subagent runs alone, so while one is at work every card is its own. */
export function SubagentNote(): ReactNode {
  const label = useChat(
    ({ log }) =>
      log.entries.findLast((entry): entry is Call => entry.kind === 'call' && !!entry.nested && !entry.result)?.decision
        ?.label,
  );
  if (label === undefined) return null;
  return (
    <small className="line">
      <Icon name="type-hierarchy-sub" />{' '}
      <span className="clip">
        {visible(
          label.action === 'call'
            ? `The tool ${label.subject} asks`
            : `A subagent asks, for the task “${label.subject}”`,
        )}
      </span>
    </small>
  );
}
