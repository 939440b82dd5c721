import type { ReactNode } from 'react';
import type { CompactionEvent } from '../../preload/contract/context.ts';
import { counted } from '../../preload/contract/text.ts';
import { useOpened } from '../state/chat.ts';
import { Chevron, Icon } from '../ui/icon.tsx';
import { TextBox } from './content.tsx';
import { short } from './context-meter.tsx';
import { useDetail } from './use-detail.ts';

/** Where the model began to get less of the chat. A summary opens to what it got instead. */
export function CompactionRow({ id, event }: { id: string; event: CompactionEvent }): ReactNode {
  const [open, toggle] = useOpened(id);
  const { method, before, gauge, omitted } = event;
  const change = (
    <small>
      ≈ {short(before)} → {short(gauge.estimate)} tokens
      {omitted && ` · ${counted(omitted, 'old message')} left out`}
    </small>
  );
  if (method === 'trim') {
    return (
      <p className="line muted">
        <Icon name="fold" /> Trimmed tool output for the model {change}
      </p>
    );
  }
  return (
    <>
      <button type="button" className="line muted" aria-expanded={open} onClick={toggle}>
        <Chevron open={open} /> Summarised the chat for the model {change}
      </button>
      {open && <Summary seq={Number(id)} />}
    </>
  );
}

function Summary({ seq }: { seq: number }): ReactNode {
  const { value, error } = useDetail(seq);
  return <div className="inside">{value ? <TextBox text={value.text} /> : <small>{error ?? 'Loading…'}</small>}</div>;
}
