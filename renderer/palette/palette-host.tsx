import type { ReactNode } from 'react';
import { closePalette, usePalette } from '../state/commands.ts';
import { takeFocus } from '../ui/focus.ts';
import { onDemand } from '../ui/on-demand.tsx';
import { ChatCommands } from './chat-commands.tsx';

const Palette = onDemand(async () => (await import('./palette.tsx')).Palette, KeyCatcher);

export function PaletteHost(): ReactNode {
  const { list, query = '' } = usePalette();
  return (
    <>
      {list && <Palette list={list} query={query} />}
      <ChatCommands />
    </>
  );
}

/** Keys that come while the palette loads must not reach the message box, or a waiting card. */
function KeyCatcher({ query }: { query: string }): ReactNode {
  return (
    <input
      ref={takeFocus}
      className="popup"
      style={{ position: 'fixed', opacity: 0 }}
      aria-label="Type a command"
      value={query}
      onChange={({ target }) => usePalette.setState({ query: target.value })}
      onKeyDown={({ key }) => key === 'Escape' && closePalette()}
    />
  );
}
