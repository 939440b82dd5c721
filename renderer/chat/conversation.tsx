import { lazy, type ReactNode, Suspense } from 'react';
import { goToEnd, useChat, useSummary } from '../state/chat.ts';
import { Icon } from '../ui/icon.tsx';
import { logElement, useFollowing } from './use-following.ts';
import { Welcome } from './welcome.tsx';

const loadRows = (): Promise<typeof import('./rows.tsx')> => import('./rows.tsx');
const Rows = lazy(async () => ({ default: (await loadRows()).Rows }));
// Ready for the first message, and out of the way of the first frame.
addEventListener('keydown', () => void loadRows(), { once: true });

export function Conversation(): ReactNode {
  const id = useChat((chat) => chat.id);
  const state = useSummary()?.state;
  const following = useFollowing();
  return (
    <div className="conversation">
      {/* oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex -- the keyboard must be able to scroll it */}
      <div ref={logElement} role="log" aria-label="Conversation" aria-busy={state === 'running'} tabIndex={0}>
        <div className="column">
          <Suspense>{id ? <Rows chatId={id} /> : <Welcome />}</Suspense>
        </div>
      </div>
      {!following && (
        <button type="button" className={`popup button to-end ${state === 'waiting' ? 'amber' : ''}`} onClick={goToEnd}>
          <Icon name="arrow-down" /> {state === 'waiting' ? 'Waiting for you' : 'Latest'}
        </button>
      )}
    </div>
  );
}
