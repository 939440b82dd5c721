import './palette.css';
import { Autocomplete } from '@base-ui/react/autocomplete';
import { type ReactNode, useMemo, useState } from 'react';
import type { Command } from '../../preload/contract/commands.ts';
import { counted, visible } from '../../preload/contract/text.ts';
import { extensionItems } from '../extensions/palette-items.ts';
import { closePalette, runCommand, usePalette } from '../state/commands.ts';
import { takeFocus } from '../ui/focus.ts';
import { Modal } from '../ui/modal.tsx';
import { choiceItems, commandItems, type Item, titleOf } from './items.ts';
import { rank } from './rank.ts';

const MAX_SHOWN = 100;

interface Props {
  /** `palette` for all commands, or else the command whose choices are shown. */
  list: Command;
  query: string;
}

export function Palette({ list, query }: Props): ReactNode {
  return (
    <Modal className="popup palette" aria-label="Command palette" finalFocus={false} onClose={closePalette}>
      <Chooser key={list} list={list} query={query} />
    </Modal>
  );
}

function Chooser({ list, query }: Props): ReactNode {
  const isAll = list === 'palette';
  // Fixed while it is open, so that no line moves under the user's finger.
  const [items] = useState(() => (isAll ? [...commandItems(), ...extensionItems()] : choiceItems(list)));
  const found = useMemo(() => rank(items, query), [items, query]);
  const shown = useMemo(() => found.slice(0, MAX_SHOWN), [found]);
  const name = isAll ? 'Type a command' : titleOf(list);
  return (
    <Autocomplete.Root
      inline
      open
      items={items}
      filteredItems={shown}
      value={query}
      onValueChange={(text, { reason }) => reason === 'item-press' || usePalette.setState({ query: text })}
      itemToStringValue={(item: Item) => item.title}
      autoHighlight="always"
      keepHighlight
    >
      <Autocomplete.Input
        ref={takeFocus}
        className="input"
        aria-label={name}
        placeholder={name}
        maxLength={200}
        spellCheck={false}
        onKeyDown={({ key, repeat }) => key === 'Backspace' && !repeat && !query && !isAll && runCommand('palette')}
      />
      <Autocomplete.List aria-label={isAll ? 'Commands' : 'Choices'} hidden={shown.length === 0}>
        {(item: Item) => (
          <Autocomplete.Item key={items.indexOf(item)} value={item} className="line" onClick={item.run}>
            <span className="clip">{visible(item.title)}</span>
            <small className="grow clip">{visible(item.detail ?? '')}</small>
            {item.shortcut && <kbd>{item.shortcut}</kbd>}
          </Autocomplete.Item>
        )}
      </Autocomplete.List>
      <Autocomplete.Status className="muted">
        {items.length === 0 && <p>There is nothing to choose from yet. Backspace shows all commands.</p>}
        {items.length > 0 && found.length === 0 && <p>Nothing matches. Try fewer letters.</p>}
        {found.length > MAX_SHOWN && <p>Type to find {counted(found.length - MAX_SHOWN, 'other')}.</p>}
      </Autocomplete.Status>
    </Autocomplete.Root>
  );
}
