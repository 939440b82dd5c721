import type { Item } from '../palette/items.ts';
import { useApp } from '../state/app.ts';
import { act } from '../state/bridge.ts';
import { closePalette } from '../state/commands.ts';

export function extensionItems(): Item[] {
  return useApp.getState().extensions.commands.map(({ key, id, title }) => ({
    title,
    detail: 'extension',
    run: () => {
      closePalette();
      act('extensions.run', { key, command: id });
    },
  }));
}
