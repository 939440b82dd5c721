import type { ReactNode } from 'react';
import type { Assignment } from '../../preload/contract/settings.ts';
import { Exact } from '../ui/exact.tsx';

/** One value of a settings file, whole and as it is written there. */
export function AssignmentText({ assignment: { key, entry, value } }: { assignment: Assignment }): ReactNode {
  return (
    <code>
      <Exact text={[key, JSON.stringify(entry), JSON.stringify(value)].filter(Boolean).join(': ')} />
    </code>
  );
}
