import { memo, type ReactNode, useState } from 'react';
import type { ActivityEntry } from '../../preload/contract/activity.ts';
import { isRecord } from '../../preload/contract/json-schema.ts';
import { visible } from '../../preload/contract/text.ts';
import { Reasons } from '../chat/reasons.tsx';
import { ApprovalText, scopeWords } from '../settings/approval-text.tsx';
import { shortPath, useApp } from '../state/app.ts';
import { openChat } from '../state/chat.ts';
import { Exact } from '../ui/exact.tsx';
import { Chevron } from '../ui/icon.tsx';
import { parsed } from '../ui/parsed.ts';
import { callerWords, deciderWords, describeStep, outcomeWords } from './words.ts';

const brief = new Intl.DateTimeFormat(undefined, {
  month: 'short',
  day: 'numeric',
  hour: '2-digit',
  minute: '2-digit',
});
const full = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'medium' });

export const EntryRow = memo(function EntryRow({ entry }: { entry: ActivityEntry }): ReactNode {
  const [open, setOpen] = useState(false);
  const { time, tool, subject, chat, caller, decidedBy, outcome, replaced } = entry;
  const context = [
    subject && tool,
    chat.title,
    caller !== 'model' && `by ${callerWords[caller]}`,
    replaced && 'replaced by an edit',
  ];
  return (
    <li>
      <button type="button" className="activity-row" aria-expanded={open} onClick={() => setOpen(!open)}>
        <Chevron open={open} />
        <span className="activity-call">
          <code className="clip">{visible((subject || tool).slice(0, 300))}</code>
          <small className="clip">
            <time dateTime={time}>{brief.format(new Date(time))}</time> · {visible(context.filter(Boolean).join(' · '))}
          </small>
        </span>
        <span className="activity-fate">
          <span className={outcome === 'failed' || outcome === 'refused' ? 'bad' : undefined}>
            {outcomeWords[outcome]}
          </span>
          <small>{decidedBy === 'nobody' ? 'No decision' : `${deciderWords[decidedBy]} decided`}</small>
        </span>
      </button>
      {open && <Details {...entry} />}
    </li>
  );
});

function Details(entry: ActivityEntry): ReactNode {
  const { time, chat, caller, subject, input, editedInput, steps, exitCode, note } = entry;
  const isHere = useApp((app) => app.workspace === chat.workspace);
  return (
    <div className="stack activity-details">
      <p className="muted">
        Called by {callerWords[caller]} on {full.format(new Date(time))} in{' '}
        {isHere ? (
          <button type="button" className="link" title="Open this chat" onClick={() => openChat(chat.id)}>
            {visible(chat.title)}
          </button>
        ) : (
          `${visible(chat.title)} (${chat.workspace ? shortPath(chat.workspace) : 'no folder'})`
        )}
      </p>
      {steps.map((step, index) => (
        <div key={index}>
          <p>{describeStep(step)}</p>
          <Reasons reasons={step.verdict.reasons} preview={subject} />
          {step.saved && (
            <small>
              Saved {scopeWords[step.saved.scope]}: <ApprovalText {...step.saved} />
            </small>
          )}
        </div>
      ))}
      {exitCode !== undefined && <p>Exit code {exitCode}</p>}
      {note && <p>{visible(note)}</p>}
      <Input title="Parameters" json={input} />
      {editedInput && <Input title="Parameters as you edited them" json={editedInput} />}
    </div>
  );
}

function Input({ title, json }: { title: string; json: string }): ReactNode {
  // It is no object if it was invalid, or was cut.
  const input = parsed(json);
  const lines = isRecord(input)
    ? Object.entries(input).map(
        ([name, value]) => `${name}: ${typeof value === 'string' ? value : JSON.stringify(value)}`,
      )
    : [json];
  return (
    <div className="field">
      <span>{title}</span>
      <pre className="box">
        <Exact text={lines.join('\n') || 'None'} />
      </pre>
    </div>
  );
}
