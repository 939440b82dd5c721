import { type ReactNode, useEffect, useRef, useState } from 'react';
import { useUi } from '../state/ui.ts';
import { IconButton } from '../ui/icon.tsx';
import { type Display, openDisplay } from './display.ts';

interface Props {
  id: string;
  /** A new object for each time that the user asks for this terminal. */
  wanted: { callId?: string; focus: boolean } | undefined;
}

export function TerminalView({ id, wanted }: Props): ReactNode {
  const host = useRef<HTMLDivElement>(null);
  const findBox = useRef<HTMLInputElement>(null);
  const display = useRef<Display>(undefined);
  const [finding, setFinding] = useState(false);
  const [missed, setMissed] = useState(false);

  useEffect(() => {
    if (!host.current) return undefined;
    display.current = openDisplay(id, host.current, () => {
      setFinding(true);
      findBox.current?.select();
    });
    return display.current.dispose;
  }, [id]);
  useEffect(() => {
    display.current?.attach(wanted?.callId);
    if (wanted?.focus) display.current?.focus();
    // The request is used up: coming back to the tab must neither jump nor take the keyboard again.
    return () => useUi.setState(({ terminal }) => (terminal === wanted ? { terminal: { id, focus: false } } : {}));
  }, [id, wanted]);
  useEffect(() => {
    if (finding) findBox.current?.focus();
  }, [finding]);

  const find = (direction: 'findNext' | 'findPrevious', incremental = false): void => {
    const text = findBox.current?.value ?? '';
    setMissed(!display.current?.search[direction](text, { incremental }) && text !== '');
  };
  const close = (): void => {
    setFinding(false);
    display.current?.focus();
  };
  return (
    <div className="terminal-view">
      <div ref={host} />
      {finding ? (
        <search className="popup line">
          <input
            ref={findBox}
            className="input"
            aria-label="Find in terminal"
            placeholder="Find"
            onChange={() => find('findNext', true)}
            onKeyDown={({ key, shiftKey, nativeEvent }) => {
              if (nativeEvent.isComposing) return;
              if (key === 'Enter') find(shiftKey ? 'findPrevious' : 'findNext');
              if (key === 'Escape') close();
            }}
          />
          {missed && <output className="bad">None</output>}
          <IconButton icon="arrow-up" label="Previous match" onClick={() => find('findPrevious')} />
          <IconButton icon="arrow-down" label="Next match" onClick={() => find('findNext')} />
          <IconButton icon="close" label="Close find" onClick={close} />
        </search>
      ) : (
        <IconButton icon="search" label="Find" onClick={() => setFinding(true)} />
      )}
    </div>
  );
}
