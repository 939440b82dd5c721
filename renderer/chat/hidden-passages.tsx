import type { ReactNode } from 'react';
import { counted } from '../../preload/contract/text.ts';
import { Icon } from '../ui/icon.tsx';
import { TextBox } from './content.tsx';

/** A shorter passage that stands twice may also be ordinary words of the page. */
const DISTINCT_LENGTH = 30;

interface Props {
  passages: string[];
  /** The response, as edited so far. */
  text: string;
  onChange: (text: string) => void;
}

/** What the model would read, and someone who opened the page would not see. */
export function HiddenPassages({ passages, text, onChange }: Props): ReactNode {
  if (passages.length === 0) return null;
  const removable = passages
    .filter((passage) => text.includes(passage))
    .filter((passage) => passage.length >= DISTINCT_LENGTH || text.indexOf(passage) === text.lastIndexOf(passage))
    .toSorted((a, b) => b.length - a.length);
  const remove = (): void => onChange(removable.reduce((rest, passage) => rest.replaceAll(passage, ''), text));
  return (
    <div className="stack hidden-passages">
      <p className="line amber">
        <Icon name="warning" /> The page hid {counted(passages.length, 'passage')} of this from human readers.
        {removable.length > 0 && (
          <button type="button" className="link" onClick={remove}>
            Remove hidden text
          </button>
        )}
      </p>
      <TextBox text={passages.join('\n\n')} />
    </div>
  );
}
