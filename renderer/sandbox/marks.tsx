import './sandbox.css';
import type { ReactNode } from 'react';
import type { Verdict } from '../../preload/contract/permissions.ts';
import { visible } from '../../preload/contract/text.ts';
import { Icon } from '../ui/icon.tsx';

/** Where a command runs, at the Sandbox level. */
export function SandboxMark({ runs }: Pick<Verdict, 'runs'>): ReactNode {
  if (!runs) return null;
  return (
    <small className="line sandbox-mark" data-runs={runs}>
      <Icon name={runs === 'inside' ? 'lock' : 'unlock'} />
      {runs === 'inside' ? 'sandboxed' : 'outside the sandbox'}
    </small>
  );
}

export function SandboxNotes({ notes = [] }: { notes?: string[] }): ReactNode {
  return notes.map((note) => (
    <small key={note} className="line sandbox-note">
      <Icon name="lock" />
      {visible(note)}
    </small>
  ));
}
