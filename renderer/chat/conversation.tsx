import { type ReactNode, useEffect } from 'react';
// Loaded with the chat, or what is typed right after Ctrl+F would go to the message box.
import { FindBar } from '../find/find-bar.tsx';
import { closeFind, openFind, useFind } from '../find/state.ts';
import { useCommand } from '../palette/provided.ts';
import { act } from '../state/bridge.ts';
import { goToEnd, useChat, useSummary } from '../state/chat.ts';
import { useUi } from '../state/ui.ts';
import { Icon } from '../ui/icon.tsx';
import { onDemand } from '../ui/on-demand.tsx';
import { logElement, useFollowing } from './use-following.ts';
import { Welcome } from './welcome.tsx';

const Rows = onDemand(async () => (await import('./rows.tsx')).Rows);
// Ready for the first message, and out of the way of the first frame.
addEventListener('keydown', Rows.load, { once: true });

export function Conversation(): ReactNode {
  const id = useChat((chat) => chat.id);
  const state = useSummary()?.state;
  const following = useFollowing();
  const shown = useUi((ui) => ui.tab === 'chat');
  const finding = useFind(({ chatId }) => chatId === id);
  useCommand('find', shown && id && (() => openFind(id)));
  useCommand('export-markdown', id && (() => act('archive.export', { chatId: id, format: 'markdown' })));
  useCommand('export-json', id && (() => act('archive.export', { chatId: id, format: 'json' })));
  useEffect(
    () => () => {
      if (useFind.getState().chatId === id) closeFind();
    },
    [id],
  );
  return (
    <div className="conversation">
      {finding && <FindBar />}
      {/* oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex -- the keyboard must be able to scroll it */}
      <div ref={logElement} role="log" aria-label="Conversation" aria-busy={state === 'running'} tabIndex={0}>
        <div className="column">{id ? <Rows chatId={id} /> : <Welcome />}</div>
      </div>
      {!following && (
        <button type="button" className={`popup button to-end ${state === 'waiting' ? 'amber' : ''}`} onClick={goToEnd}>
          <Icon name="arrow-down" /> {state === 'waiting' ? 'Waiting for you' : 'Latest'}
        </button>
      )}
    </div>
  );
}
