import type { ReactNode } from 'react';
import { visible } from '../../preload/contract/text.ts';
import { useChat } from '../state/chat.ts';
import { Icon } from '../ui/icon.tsx';
import type { Call } from './log.ts';

/** Says on a card that a subagent asks. A subagent runs alone, so while one is at work every card is its own. */
export function SubagentNote(): ReactNode {
  const task = useChat(
    ({ log }) =>
      log.entries.findLast((entry): entry is Call => entry.kind === 'call' && !!entry.nested && !entry.result)?.decision
        ?.label.subject,
  );
  if (task === undefined) return null;
  return (
    <small className="line">
      <Icon name="type-hierarchy-sub" /> <span className="clip">A subagent asks, for the task “{visible(task)}”</span>
    </small>
  );
}
