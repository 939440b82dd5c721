import './extensions.css';
import type { ReactNode } from 'react';
import type { ParticipantAnswer } from '../../preload/contract/extensions.ts';
import { counted, visible } from '../../preload/contract/text.ts';
import { Link } from '../markdown/links.tsx';
import { shortPath, useApp } from '../state/app.ts';
import { act } from '../state/bridge.ts';
import { sendMessage, useChat, useOpened } from '../state/chat.ts';
import { messageBox, report } from '../state/ui.ts';
import { FileLink } from '../ui/file-link.tsx';
import { Chevron, Icon } from '../ui/icon.tsx';

/** What follows a participant's reply. Follow-ups are offered until the chat goes on. */
export function AnswerRow({ id, answer }: { id: string; answer: ParticipantAnswer }): ReactNode {
  const { references, buttons, followUps } = answer;
  const [open, toggle] = useOpened(id);
  const isLatest = useChat(
    ({ log }) => log.entries.findLast(({ kind }) => kind === 'answer' || kind === 'message')?.key === id,
  );
  const send = (message: string): void => {
    sendMessage(message).catch(report);
    messageBox.current?.focus();
  };
  return (
    <div className="stack answer">
      {references.length > 0 && (
        <button type="button" className="line muted" aria-expanded={open} onClick={toggle}>
          <Chevron open={open} /> {counted(references.length, 'reference')}
        </button>
      )}
      {open && (
        <ul className="plain inside">
          {references.map((reference, index) => (
            <li key={index}>
              <Reference {...reference} />
            </li>
          ))}
        </ul>
      )}
      <div className="line wrap">
        {buttons.map(({ title, ...command }, index) => (
          <button key={index} type="button" className="button" onClick={() => act('extensions.run', command)}>
            {visible(title)}
          </button>
        ))}
        {isLatest &&
          followUps.map(({ label, message }, index) => (
            <button key={index} type="button" className="button" title={message} onClick={() => send(message)}>
              <Icon name="reply" /> {visible(label)}
            </button>
          ))}
      </div>
    </div>
  );
}

function Reference({ target, line }: ParticipantAnswer['references'][number]): ReactNode {
  const root = useApp((app) => app.workspace);
  if (/^[a-z][\w+.-]+:/i.test(target)) return <Link href={target}>{visible(target)}</Link>;
  const inside = root && target.startsWith(root) && /^[\\/](.+)/.exec(target.slice(root.length))?.[1];
  return (
    <FileLink place={{ path: target, line }}>
      {visible(inside || shortPath(target))}
      {line && `:${line}`}
    </FileLink>
  );
}
