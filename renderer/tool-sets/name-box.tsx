import { type ReactNode, type RefObject, type TextareaHTMLAttributes, useRef } from 'react';
import { flushSync } from 'react-dom';
import { useCompletion } from '../chat/completion.tsx';

export interface Suggestion {
  label: string;
  detail: string;
}

interface Props extends TextareaHTMLAttributes<HTMLTextAreaElement> {
  boxRef?: RefObject<HTMLTextAreaElement | null>;
  value: string;
  onText: (text: string) => void;
  names: Suggestion[];
  /** Matches the part of a name that stands before the caret. */
  trigger: RegExp;
  /** What follows a name. */
  ending: string;
}

/** A text box that completes the names of tools. */
export function NameBox({ boxRef, value, onText, names, trigger, ending, ...rest }: Props): ReactNode {
  const ownRef = useRef<HTMLTextAreaElement>(null);
  const box = boxRef ?? ownRef;
  const complete = (text: string): void => {
    const after = value.slice(box.current?.selectionEnd);
    const before = text.slice(0, text.length - after.length);
    // The rest of the name that was there goes, and so does its ending.
    const remainder = after.replace(/^[\w./*-]*/, '');
    flushSync(() => onText(before + remainder.slice(remainder.startsWith(ending) ? ending.length : 0)));
    box.current?.setSelectionRange(before.length, before.length);
  };
  const items = names.map((name) => ({
    ...name,
    choose: (replace: (text: string) => void) => replace(name.label + ending),
  }));
  const { popup, attributes, handleKey } = useCompletion([{ label: 'Tools', trigger, items }], value, complete);
  return (
    <div className="name-box">
      <textarea
        {...rest}
        {...attributes}
        ref={box}
        className="input"
        spellCheck={false}
        value={value}
        onChange={({ target }) => onText(target.value)}
        onKeyDown={(event) => {
          // Escape closes the list, and not the dialog too.
          if (!event.nativeEvent.isComposing && !event.shiftKey && handleKey(event)) event.stopPropagation();
        }}
      />
      {popup}
    </div>
  );
}
