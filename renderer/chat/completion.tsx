import {
  type KeyboardEvent,
  type ReactNode,
  type RefObject,
  type SyntheticEvent,
  type TextareaHTMLAttributes,
  useId,
  useState,
} from 'react';
import { flushSync } from 'react-dom';
import { counted, visible } from '../../preload/contract/text.ts';
import { Icon } from '../ui/icon.tsx';

export interface Completion {
  label: string;
  detail: string;
  /** A codicon. */
  icon: string;
  /** The message is whole without it, so Enter sends unless the user has moved to it. */
  optional?: boolean;
  /** `write` sets the message, with the caret between its two parts. */
  choose: (write: (before: string, after: string) => void) => void;
}

export interface Offer {
  /** Names the list for a screen reader. */
  label: string;
  items: Completion[];
}

interface Completer {
  popup: ReactNode;
  /** For the text box, which keeps the keyboard. */
  attributes: TextareaHTMLAttributes<HTMLTextAreaElement>;
  /** Says whether the key was the popup's. */
  handleKey: (event: KeyboardEvent) => boolean;
}

/** Where the caret is in the text, and the handler that keeps that known. */
export function useCaret(text: string): [at: number, onMove: (event: SyntheticEvent<HTMLTextAreaElement>) => void] {
  const [caret, setCaret] = useState<{ text: string; at: number }>();
  return [
    caret?.text === text ? caret.at : text.length,
    ({ currentTarget }) => setCaret({ text: currentTarget.value, at: currentTarget.selectionEnd }),
  ];
}

export function useCompletion(
  offer: Offer | undefined,
  text: string,
  setText: (text: string) => void,
  box: RefObject<HTMLTextAreaElement | null>,
): Completer {
  const id = useId();
  const [focused, setFocused] = useState(true);
  const [moved, setMoved] = useState<{ text: string; index: number | 'closed' }>();
  if (moved && moved.text !== text) setMoved(undefined);

  const found = focused && moved?.index !== 'closed' ? (offer?.items ?? []) : [];
  const active = Math.min(Number(moved?.index) || 0, found.length - 1);
  const open = found.length > 0;

  const choose = (index: number): void =>
    found[index]?.choose((before, after) => {
      flushSync(() => setText(before + after));
      box.current?.setSelectionRange(before.length, before.length);
    });
  const move = (step: number): void => {
    const index = (active + step + found.length) % found.length;
    setMoved({ text, index });
    document.getElementById(`${id}-${index}`)?.scrollIntoView({ block: 'nearest' });
  };
  const keys: Record<string, () => void> = {
    ArrowDown: () => move(1),
    ArrowUp: () => move(-1),
    ...((moved || !found[active]?.optional) && { Enter: () => choose(active) }),
    Tab: () => choose(active),
    Escape: () => setMoved({ text, index: 'closed' }),
  };

  return {
    handleKey: (event) => {
      const action = open && keys[event.key];
      if (!action) return false;
      event.preventDefault();
      action();
      return true;
    },
    attributes: {
      'aria-autocomplete': 'list',
      ...(open && { 'aria-controls': id, 'aria-activedescendant': `${id}-${active}`, 'data-popup-open': '' }),
      onFocus: () => setFocused(true),
      onBlur: () => setFocused(false),
    },
    popup: (
      <>
        <span className="spoken" aria-live="polite">
          {open && counted(found.length, 'suggestion')}
        </span>
        {open && (
          // oxlint-disable-next-line jsx-a11y/prefer-tag-over-role -- A select would take the keyboard from the box.
          <div id={id} role="listbox" aria-label={offer?.label} className="popup completions">
            {found.map(({ label, detail, icon }, index) => (
              <button
                key={index}
                id={`${id}-${index}`}
                type="button"
                // oxlint-disable-next-line jsx-a11y/prefer-tag-over-role
                role="option"
                tabIndex={-1}
                aria-selected={index === active}
                onMouseDown={(event) => event.preventDefault()}
                onClick={() => choose(index)}
              >
                <Icon name={icon} className="muted" />
                <span className="clip">{visible(label)}</span> <small className="grow clip">{visible(detail)}</small>
              </button>
            ))}
          </div>
        )}
      </>
    ),
  };
}
