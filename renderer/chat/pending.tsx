import { type ReactNode, useEffect, useState } from 'react';
import type { QueuedMessage } from '../../preload/contract/chat.ts';
import type { PendingRetry } from '../../preload/contract/models.ts';
import { request } from '../state/bridge.ts';
import { control, useChat, useSummary } from '../state/chat.ts';
import { messageBox, report } from '../state/ui.ts';
import { Spinner } from '../ui/icon.tsx';
import { ConfirmationCard } from './confirmation-card.tsx';
import { ContentView } from './content.tsx';
import { InquiryCard } from './inquiry-card.tsx';
import { SentAttachments } from './sent-attachments.tsx';
import { attach, restoreText } from './unsent.ts';

/** What is not history yet, below the last row. */
export function Pending({ chatId }: { chatId: string }): ReactNode {
  const { confirmation, inquiry, retry, queued, writingCall, progress, status, waitingFor } = useChat(
    (chat) => chat.live,
  );
  const writing = useChat(({ draft }) => draft.at(-1)?.type === 'text');
  const running = useSummary()?.state === 'running';
  const activity = waitingFor.length > 0 ? `Waiting for the tools of ${waitingFor.join(', ')}` : 'Working';
  return (
    <div className="pending stack">
      {retry && <BackOff retry={retry} />}
      {status?.callId === '' && (
        <output className="line muted">
          <Spinner /> {status.message}
        </output>
      )}
      {running && !retry && !progress && !status && (writingCall || !writing) && (
        <p className="line muted">
          <Spinner /> {writingCall ? `Preparing ${writingCall}` : activity}
        </p>
      )}
      {queued.map((message) => (
        <Queued key={message.id} chatId={chatId} message={message} />
      ))}
      {/* Last, so that nothing can push it out of view. */}
      {confirmation && <ConfirmationCard key={confirmation.id} chatId={chatId} confirmation={confirmation} />}
      {inquiry && <InquiryCard key={inquiry.id} chatId={chatId} inquiry={inquiry} />}
    </div>
  );
}

function BackOff({ retry: { message, at, attempt, attempts } }: { retry: PendingRetry }): ReactNode {
  const [now, setNow] = useState(Date.now);
  useEffect(() => {
    const timer = setInterval(() => setNow(Date.now()), 250);
    return () => clearInterval(timer);
  }, []);
  const seconds = Math.ceil((at - now) / 1000);
  return (
    <output className="line muted">
      <Spinner /> {message} Trying again {seconds > 0 ? `in ${seconds} s` : 'now'} ({attempt} of {attempts}).
    </output>
  );
}

function Queued({ chatId, message }: { chatId: string; message: QueuedMessage }): ReactNode {
  const { id, text, attachments = [] } = message;
  const idle = useSummary()?.state === 'idle';
  const withdraw = async (): Promise<void> => {
    if (await request('chat.withdraw', { chatId, id })) {
      if (!message.brief?.byHand) restoreText(chatId, text);
      attach(chatId, attachments);
    }
    messageBox.current?.focus();
  };
  return (
    <div className="queued">
      {text.trim() && (
        <div className="bubble" dir="auto">
          <p>{text.slice(0, 2000)}</p>
        </div>
      )}
      <SentAttachments id={`queued ${id}`} attachments={attachments}>
        {(index) => <ContentView content={attachments[index]?.content ?? []} />}
      </SentAttachments>
      <small>
        {idle ? 'Goes with your next message' : 'Waits for the next step'} ·{' '}
        {idle && (
          <>
            <button type="button" className="link" onClick={() => control('chat.resume')}>
              Send now
            </button>
            {' · '}
          </>
        )}
        <button type="button" className="link" onClick={() => void withdraw().catch(report)}>
          Withdraw
        </button>
      </small>
    </div>
  );
}
