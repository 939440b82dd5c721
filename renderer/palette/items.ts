import { type Command, commandIds, commands } from '../../preload/contract/commands.ts';
import { actionOf, closePalette, isMac, runCommand, withModifier } from '../state/commands.ts';

const RECENT_KEY = 'recent commands, version 1';
const MAX_RECENT = 6;

export interface Item {
  title: string;
  detail?: string;
  shortcut?: string;
  run: () => void;
}

function recentCommands(): Command[] {
  const stored = localStorage.getItem(RECENT_KEY)?.split(' ') ?? [];
  return stored.flatMap((id) => commandIds.filter((known) => known === id));
}

export function titleOf(command: Command): string {
  const { group, label } = commands[command];
  return group ? `${group}: ${label}` : label;
}

/** The commands that apply now, the recently used ones first. */
export function commandItems(): Item[] {
  const recent = recentCommands();
  return [...new Set([...recent, ...commandIds])]
    .filter((command) => command !== 'palette' && actionOf(command))
    .map((command) => {
      const { key, shift } = commands[command];
      return {
        title: titleOf(command),
        detail: recent.includes(command) ? 'recently used' : undefined,
        shortcut: key && withModifier((shift ? (isMac ? '⇧' : 'Shift ') : '') + key.toUpperCase()),
        run: () => {
          localStorage.setItem(RECENT_KEY, [...new Set([command, ...recent])].slice(0, MAX_RECENT).join(' '));
          runCommand(command);
        },
      };
    });
}

/** What a command such as Switch Model offers. */
export function choiceItems(command: Command): Item[] {
  const action = actionOf(command);
  return (Array.isArray(action) ? action : []).map(({ label, detail, isCurrent, run }) => ({
    title: label,
    detail: [detail, isCurrent && 'current'].filter(Boolean).join(' · '),
    run: () => {
      closePalette();
      run();
    },
  }));
}
