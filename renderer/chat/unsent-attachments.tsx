import type { ReactNode } from 'react';
import type { Attachment } from '../../preload/contract/content.ts';
import { messageBox } from '../state/ui.ts';
import { Icon, IconButton } from '../ui/icon.tsx';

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
      {list.map(({ name, source }, index) => (
        <li key={index} title={source}>
          <Icon name="attach" className="muted" />
          <span className="clip">{name}</span>
          <IconButton icon="close" label={`Remove ${name}`} onClick={() => remove(index)} />
        </li>
      ))}
    </ul>
  );
}
