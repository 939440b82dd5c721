import './settings.css';
import { type ReactNode, useState } from 'react';
import type { Assignment } from '../../preload/contract/settings.ts';
import { counted } from '../../preload/contract/text.ts';
import { ImportOffer } from '../import/import-offer.tsx';
import { ServerBanner } from '../servers/server-banner.tsx';
import { useApp } from '../state/app.ts';
import { act } from '../state/bridge.ts';
import { useUi } from '../state/ui.ts';
import { FileProblems } from '../ui/file-problems.tsx';
import { Icon } from '../ui/icon.tsx';
import { AssignmentText } from './assignment-text.tsx';

export const ALLOW_ALL_WARNING =
  'The model can then run any command and read or change any file that you can, and you review neither its calls nor what they return. Text in a file or web page can steer it. You are told this only once.';

/** What the user should know about the settings in force, above every tab. */
export function Banners(): ReactNode {
  const { problems: inSettings, pending, allowAll } = useApp((app) => app.settings);
  const problems = [...inSettings, ...useApp(({ servers }) => servers.problems)];
  const workspace = useApp((app) => app.workspace);
  const warned = useApp((app) => app.acknowledged.includes('allowAllWarning'));
  const [putOff, setPutOff] = useState<string>();
  const suspended = problems.some((problem) => problem.suspendsApprovals);
  return (
    <div className="banners">
      {problems.length > 0 && (suspended || putOff !== JSON.stringify(problems)) && (
        <div role="alert" className="banner">
          <Icon name="error" className="bad" />
          <div className="grow">
            <FileProblems problems={problems} />
            {suspended && <p className="muted">Auto-approval is off until this is mended.</p>}
          </div>
          {!suspended && (
            <button type="button" className="button" onClick={() => setPutOff(JSON.stringify(problems))}>
              Dismiss
            </button>
          )}
        </div>
      )}
      {pending.length > 0 && <PendingSettings key={JSON.stringify(pending)} pending={pending} />}
      <ServerBanner key={`servers of ${workspace}`} />
      <ImportOffer />
      {allowAll === 'everywhere' && !warned && (
        <div role="alert" className="banner">
          <Icon name="warning" className="bad" />
          <p className="grow">
            Allow all is on in every chat, by <code>chat.tools.global.autoApprove</code>. {ALLOW_ALL_WARNING}
          </p>
          <button type="button" className="button" onClick={() => act('app.acknowledge', 'allowAllWarning')}>
            I understand
          </button>
        </div>
      )}
    </div>
  );
}

function PendingSettings({ pending }: { pending: Assignment[] }): ReactNode {
  const [state, setState] = useState<'folded' | 'open' | 'put off'>('folded');
  const onPage = useUi((ui) => ui.tab === 'settings' && ui.settingsPage === 'workspace');
  if (state === 'put off' || onPage) return null;
  return (
    <section className="banner" aria-label="Workspace settings">
      <Icon name="shield" className="amber" />
      <div className="grow stack">
        <p>
          This folder has {counted(pending.length, 'setting')} that would let the model do more. None applies until you
          accept it.
        </p>
        {state === 'open' && (
          <ul className="plain stack">
            {pending.map((item, index) => (
              <li key={index}>
                <AssignmentText assignment={item} />
              </li>
            ))}
          </ul>
        )}
      </div>
      {state === 'open' ? (
        <button type="button" className="button primary" onClick={() => act('settings.accept', pending)}>
          Accept
        </button>
      ) : (
        <button type="button" className="button" onClick={() => setState('open')}>
          Review
        </button>
      )}
      <button type="button" className="button" onClick={() => setState('put off')}>
        Not now
      </button>
    </section>
  );
}
