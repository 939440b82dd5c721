import { type KeyboardEvent, type ReactNode, type TextareaHTMLAttributes, useId, useState } from 'react';
import { counted } from '../../preload/contract/text.ts';

const MAX_SHOWN = 50;

interface Completion {
  label: string;
  detail: string;
  /** `replace` puts text in the place of what was typed for it. */
  choose: (replace: (text: string) => void) => void;
}

export interface CompletionSource {
  /** Names the list for a screen reader. */
  label: string;
  /** Matches the end of the text before the caret. Its first group is what the items are filtered by. */
  trigger: RegExp;
  items: Completion[];
}

interface Completer {
  popup: ReactNode;
  /** For the text box, which keeps the keyboard. */
  attributes: TextareaHTMLAttributes<HTMLTextAreaElement>;
  /** Says whether the key was the popup's. */
  handleKey: (event: KeyboardEvent) => boolean;
}

export function useCompletion(sources: CompletionSource[], text: string, setText: (text: string) => void): Completer {
  const id = useId();
  const [caret, setCaret] = useState<{ text: string; at: number }>();
  const [focused, setFocused] = useState(true);
  const [moved, setMoved] = useState<{ text: string; index: number | 'closed' }>();
  if (moved && moved.text !== text) setMoved(undefined);

  const end = caret?.text === text ? caret.at : text.length;
  const source = sources.find(({ trigger }) => trigger.test(text.slice(0, end)));
  const [typed = '', query = ''] = source?.trigger.exec(text.slice(0, end)) ?? [];
  const found = (focused && moved?.index !== 'closed' ? (source?.items ?? []) : [])
    .filter(({ label }) => label.toLowerCase().includes(query.toLowerCase()))
    .slice(0, MAX_SHOWN);
  const active = Math.min(Number(moved?.index) || 0, found.length - 1);
  const open = found.length > 0;

  const choose = (index: number): void =>
    found[index]?.choose((inserted) => setText(text.slice(0, end - typed.length) + inserted + text.slice(end)));
  const move = (step: number): void => {
    const index = (active + step + found.length) % found.length;
    setMoved({ text, index });
    document.getElementById(`${id}-${index}`)?.scrollIntoView({ block: 'nearest' });
  };
  const keys: Record<string, () => void> = {
    ArrowDown: () => move(1),
    ArrowUp: () => move(-1),
    Enter: () => choose(active),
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
      onSelect: ({ currentTarget }) => setCaret({ text: currentTarget.value, at: currentTarget.selectionEnd }),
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
          <div id={id} role="listbox" aria-label={source?.label} className="popup completions">
            {found.map(({ label, detail }, index) => (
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
                <span className="clip">{label}</span> <small className="grow clip">{detail}</small>
              </button>
            ))}
          </div>
        )}
      </>
    ),
  };
}
