import { useEffect } from 'react';
import type { Command } from '../../preload/contract/commands.ts';

interface Choice {
  label: string;
  detail?: string;
  isCurrent?: boolean;
  run: () => void;
}

/** What a command does now: act, or offer a list. It is falsy while the command does not apply. */
export type Action = (() => void) | Choice[] | false | null | undefined | '';

export const provided = new Map<Command, Action>();

/** Lets a control answer a command with its own state and questions, for as long as it is mounted. */
export function useCommand(command: Command | undefined, action: Action): void {
  useEffect(() => {
    if (!command || !action) return undefined;
    provided.set(command, action);
    return () => {
      if (provided.get(command) === action) provided.delete(command);
    };
  }, [command, action]);
}
