import './sandbox.css';
import type { ReactNode } from 'react';
import type { Preview } from '../../preload/contract/permissions.ts';
import { useApp } from '../state/app.ts';
import { act } from '../state/bridge.ts';
import { Icon } from '../ui/icon.tsx';
import { useAnswer } from '../ui/use-answer.ts';

/** The offer is made once in a workspace, so any answer to its card ends it. */
export function passOverOffer({ kind }: Preview): void {
  if (kind === 'command' && useApp.getState().settings.sandbox.offered) act('sandbox.choose', null);
}

export function SandboxOffer({ preview }: { preview: Preview }): ReactNode {
  const offered = useApp((app) => app.settings.sandbox.offered);
  return offered && preview.kind === 'command' ? <Offer /> : null;
}

function Offer(): ReactNode {
  const { value: obstacle } = useAnswer('sandbox.obstacle', undefined);
  if (obstacle === undefined) return null;
  return (
    <div className="line sandbox-offer">
      <Icon name="lock" className="muted" />
      <small className="grow">
        {obstacle
          ? `In a sandbox, most commands would run without asking. ${obstacle}`
          : 'In the sandbox most commands run without asking: they can change only this workspace, cannot read your keys, and need your yes for the network. They can still read your other files, and Undo cannot restore files that git ignores.'}
      </small>
      {!obstacle && (
        <button type="button" className="button" onClick={() => act('sandbox.choose', true)}>
          Use the sandbox
        </button>
      )}
    </div>
  );
}
