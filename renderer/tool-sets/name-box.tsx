import { type ReactNode, type RefObject, type TextareaHTMLAttributes, useRef, useState } from 'react';
import { type Completion, useCaret, useCompletion } from '../chat/completion.tsx';
import { bestMatches } from '../chat/reference-items.ts';

const MAX_SHOWN = 50;

export interface Suggestion {
  label: string;
  detail: string;
}

interface Props extends TextareaHTMLAttributes<HTMLTextAreaElement> {
  boxRef?: RefObject<HTMLTextAreaElement | null>;
  value: string;
  onText: (text: string) => void;
  names: Suggestion[];
  /** Its first group is the part of a name that stands before the caret. */
  trigger: RegExp;
  /** What follows a name. */
  ending: string;
}

/** A text box that completes the names of tools. */
export function NameBox({ boxRef, value, onText, names, trigger, ending, ...rest }: Props): ReactNode {
  const ownRef = useRef<HTMLTextAreaElement>(null);
  const box = boxRef ?? ownRef;
  const [caret, trackCaret] = useCaret(value);
  // A box that opens with names in it has not asked for any.
  const [edited, setEdited] = useState(false);
  const typed = edited ? trigger.exec(value.slice(0, caret))?.[1] : undefined;
  const keyed = names.map((each) => ({ ...each, name: each.label, keys: [each.label.toLowerCase()] }));
  const items = (typed === undefined ? [] : bestMatches(keyed, typed, MAX_SHOWN)).map(
    ({ label, detail }): Completion => ({
      label,
      detail,
      icon: 'tools',
      choose: (write) => {
        // The rest of the name that was there goes, and so does its ending.
        const after = value.slice(caret).replace(/^[\w./*-]*/, '');
        const before = value.slice(0, caret - (typed?.length ?? 0));
        write(before + label + ending, after.slice(after.startsWith(ending) ? ending.length : 0));
      },
    }),
  );
  const { popup, attributes, handleKey } = useCompletion({ label: 'Tools', items }, value, onText, box);
  return (
    <div className="name-box">
      <textarea
        {...rest}
        {...attributes}
        ref={box}
        className="input"
        spellCheck={false}
        value={value}
        onChange={(event) => {
          setEdited(true);
          trackCaret(event);
          onText(event.target.value);
        }}
        onSelect={trackCaret}
        onKeyDown={(event) => {
          // Escape closes the list, and not the dialog too.
          if (!event.nativeEvent.isComposing && !event.shiftKey && handleKey(event)) event.stopPropagation();
        }}
      />
      {popup}
    </div>
  );
}
