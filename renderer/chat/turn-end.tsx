import type { ReactNode } from 'react';
import type { TurnEnd } from '../../preload/contract/chat.ts';
import type { Spent } from '../../preload/contract/context.ts';
import { counted } from '../../preload/contract/text.ts';
import { control, useChat, useSummary } from '../state/chat.ts';
import { configureTools, setUpModels } from '../state/ui.ts';
import { Icon } from '../ui/icon.tsx';
import { TurnTokens } from './context-meter.tsx';

export function TurnEndRow({ id, end, spent }: { id: string; end: TurnEnd; spent?: Spent }): ReactNode {
  return (
    <>
      {end.reason !== 'done' && <EarlyEnd id={id} end={end} />}
      {spent && <TurnTokens spent={spent} />}
    </>
  );
}

/** Why a turn ended early. The last one offers the way on. */
function EarlyEnd({ id, end }: { id: string; end: TurnEnd }): ReactNode {
  const isLast = useChat(({ log }) => log.entries.findLast(({ kind }) => kind !== 'remark')?.key === id);
  const current = useSummary()?.state !== 'running' && isLast;
  const resume = (label: string, className = 'button'): ReactNode =>
    current && (
      <button type="button" className={className} onClick={() => control('chat.resume')}>
        {label}
      </button>
    );

  if (end.reason === 'failed') {
    const { message, nextStep, kind } = end.failure;
    if (!current) return <p className="muted">{message}</p>;
    return (
      <div role="alert" className="notice stack">
        <p>
          <Icon name="error" className="bad" /> {message}
        </p>
        <p className="muted">{nextStep}</p>
        <div className="line">
          {resume('Retry')}
          {kind === 'too-many-tools' && (
            <button type="button" className="button" onClick={configureTools}>
              Choose tools
            </button>
          )}
          {(kind === 'key' || kind === 'setup' || nextStep.includes('Set up models')) && (
            <button type="button" className="button" onClick={setUpModels}>
              Set up models
            </button>
          )}
        </div>
      </div>
    );
  }
  if (end.reason === 'limit') {
    return (
      <div className={current ? 'notice asking line wrap' : 'muted'}>
        <p className="grow">
          The model has made {counted(end.requests, 'request')} in this turn (<code>chat.agent.maxRequests</code>).
          {current && ' Go on?'}
        </p>
        {resume('Continue', 'button primary')}
        {current && (
          <button type="button" className="button" onClick={() => control('chat.stop')}>
            Stop here
          </button>
        )}
      </div>
    );
  }
  if (end.reason === 'stopped') return <p className="muted">Stopped.</p>;
  return (
    <div className="line">
      <p className="muted">Belay was closed during this turn.</p>
      {resume('Continue')}
    </div>
  );
}
