import { type ReactNode, useEffect, useState } from 'react';
import { closePalette, usePalette } from '../state/commands.ts';
import { report } from '../state/ui.ts';
import { ChatCommands } from './chat-commands.tsx';
import { focusInput } from './focus-input.ts';
import type * as Loaded from './palette.tsx';

export function PaletteHost(): ReactNode {
  return (
    <>
      <LazyPalette />
      <ChatCommands />
    </>
  );
}

/** Loads the palette on first use. `Suspense` would hold it back for 300 ms. */
function LazyPalette(): ReactNode {
  const { list, query = '' } = usePalette();
  const [loaded, setLoaded] = useState<typeof Loaded>();
  useEffect(() => {
    if (list) import('./palette.tsx').then(setLoaded, report);
  }, [list]);
  if (!list) return null;
  if (loaded) return <loaded.Palette list={list} query={query} />;
  // Keys that come meanwhile must not reach the message box, or a waiting card.
  return (
    <input
      ref={focusInput}
      className="popup"
      style={{ position: 'fixed', opacity: 0 }}
      aria-label="Type a command"
      value={query}
      onChange={({ target }) => usePalette.setState({ query: target.value })}
      onKeyDown={({ key }) => key === 'Escape' && closePalette()}
    />
  );
}
