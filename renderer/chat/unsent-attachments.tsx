import type { ReactNode } from 'react';
import type { Attachment } from '../../preload/contract/content.ts';
import { MAX_ATTACHED_LENGTH } from '../../preload/contract/limits.ts';
import { counted, visible } from '../../preload/contract/text.ts';
import { messageBox } from '../state/ui.ts';
import { Icon, IconButton } from '../ui/icon.tsx';

function noteOn({ content, note }: Attachment): string | undefined {
  const length = content.reduce((sum, piece) => sum + (piece.type === 'text' ? piece.text.length : 0), 0);
  return length > MAX_ATTACHED_LENGTH ? `Only the first ${counted(MAX_ATTACHED_LENGTH, 'character')} are sent.` : note;
}

function Mark({ attachment: { content, secret } }: { attachment: Attachment }): ReactNode {
  const [first] = content;
  if (first?.type === 'image') return <img alt="" src={`data:${first.mediaType};base64,${first.data}`} />;
  return <Icon name={secret ? 'key' : 'attach'} className="muted" />;
}

export function UnsentAttachments({
  list,
  onChange,
}: {
  list: Attachment[];
  onChange: (list: Attachment[]) => void;
}): ReactNode {
  if (list.length === 0) return null;
  const remove = (index: number): void => {
    onChange(list.toSpliced(index, 1));
    messageBox.current?.focus();
  };
  return (
    <ul className="plain attached" aria-label="Attached to the message">
      {list.map((attachment, index) => (
        <li key={index} title={attachment.source}>
          <Mark attachment={attachment} />
          <span className="clip">{visible(attachment.name)}</span>
          {noteOn(attachment) && <small>{noteOn(attachment)}</small>}
          <IconButton icon="close" label={`Remove ${attachment.name}`} onClick={() => remove(index)} />
        </li>
      ))}
    </ul>
  );
}
