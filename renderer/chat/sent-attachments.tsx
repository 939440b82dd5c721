import type { ReactNode } from 'react';
import type { Attachment } from '../../preload/contract/content.ts';
import { visible } from '../../preload/contract/text.ts';
import { useOpened } from '../state/chat.ts';
import { Icon } from '../ui/icon.tsx';
import { ContentView } from './content.tsx';
import { useDetail } from './use-detail.ts';

interface Props {
  /** Unique in the chat. */
  id: string;
  attachments: readonly Omit<Attachment, 'content'>[] | undefined;
  /** What an opened chip shows. */
  children: (index: number) => ReactNode;
}

export function SentAttachments({ id, attachments, children }: Props): ReactNode {
  return attachments?.map((attachment, index) => (
    <Chip key={index} id={`${id} attachment ${index}`} {...attachment}>
      {children(index)}
    </Chip>
  ));
}

function Chip(props: { id: string; name: string; source: string; children: ReactNode }): ReactNode {
  const [open, toggle] = useOpened(props.id);
  return (
    <>
      <button
        type="button"
        className="quiet sent-attachment"
        title={props.source}
        aria-expanded={open}
        onClick={toggle}
      >
        <Icon name="attach" /> <span className="clip">{visible(props.name)}</span>
      </button>
      {open && <div className="stack opened-attachment">{props.children}</div>}
    </>
  );
}

/** An attachment of the logged message at `seq`. */
export function StoredAttachment({ seq, index }: { seq: number; index: number }): ReactNode {
  const { value, error } = useDetail(seq);
  const content = value?.attachments?.[index]?.content;
  return content ? <ContentView content={content} /> : <small>{error ?? 'Loading…'}</small>;
}
