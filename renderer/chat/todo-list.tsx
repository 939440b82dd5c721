import type { ReactNode } from 'react';
import { visible } from '../../preload/contract/text.ts';
import type { Todo } from '../../preload/contract/todos.ts';
import { describeProgress } from '../../preload/contract/words.ts';
import { useChat, useOpened } from '../state/chat.ts';
import { Chevron, Icon } from '../ui/icon.tsx';

const marks: Record<Todo['status'], [icon: string, words: string]> = {
  'not-started': ['circle-large', 'Not started'],
  'in-progress': ['arrow-circle-right', 'In progress'],
  completed: ['pass-filled', 'Done'],
};

/** The chat's newest list starts open, and the others as one line. */
export function TodoList({ id, todos }: { id: string; todos: readonly Todo[] }): ReactNode {
  const isNewest = useChat(
    ({ log }) => log.entries.findLast((entry) => entry.kind === 'call' && entry.result?.summary.todos)?.key === id,
  );
  // The key changes when a newer list comes, so that one which the user had closed does not spring open.
  const [toggled, toggle] = useOpened(isNewest ? `newest ${id}` : id);
  const open = isNewest !== toggled;
  const current = todos.find(({ status }) => status === 'in-progress');
  return (
    <>
      <button type="button" className="line call-line muted" aria-expanded={open} onClick={toggle}>
        <Chevron open={open} /> To-do list
        <small className="clip">
          {describeProgress(todos)}
          {!open && current && ` · ${visible(current.title)}`}
        </small>
      </button>
      {open && todos.length > 0 && (
        <ul className="inside todos" aria-label="To-do list">
          {todos.map(({ title, status }, index) => (
            <li key={index} data-status={status} aria-label={`${marks[status][1]}: ${visible(title)}`}>
              <Icon name={marks[status][0]} />
              <span dir="auto">{visible(title)}</span>
            </li>
          ))}
        </ul>
      )}
    </>
  );
}
