import { z } from 'zod';
import { messageText } from './content.ts';
import type { Hunk } from './permissions.ts';

/** Why a change is reverted only after a yes. `later` is found only when an undo is tried. */
export type Mark = 'meanwhile' | 'unnamed' | 'chat' | 'closed' | 'moved' | 'later';

/** Why no copy of something is kept. */
export type Omission = 'ignored' | 'git' | 'large' | 'unreadable' | 'outside';

export interface ChangedFile {
  id: number;
  /** From the workspace, or absolute outside it. */
  path: string;
  kind: 'file' | 'link' | 'folder';
  how: 'created' | 'deleted' | 'changed';
  added: number;
  removed: number;
  secret: boolean;
  mark?: Mark;
}

export interface ChangedTurn {
  id: number;
  /** The place in the log of the message that it answers. */
  seq: number;
  title: string;
  files: ChangedFile[];
  /** Changes that are undone with the turn, and too many to list. */
  unlisted: number;
  omitted: { path: string; why: Omission }[];
  /** What else the user should know of its coverage. */
  note?: string;
}

export interface Changes {
  /** The newest first. */
  turns: ChangedTurn[];
  canRedo: boolean;
}

export interface FileDiff {
  hunks: Hunk[];
  /** What lines cannot show, such as a change of mode. */
  notes: string[];
}

const undoTarget = z.union([
  z.object({ turn: z.int() }),
  z.object({ file: z.int() }),
  /** Everything since a message. */
  z.object({ since: z.int() }),
  z.literal('redo'),
]);
export type UndoTarget = z.infer<typeof undoTarget>;

/** It holds only while the files are as they were when the question was put. */
const undoAnswer = z.object({ fingerprint: z.string(), includeMarked: z.boolean() });
export type UndoAnswer = z.infer<typeof undoAnswer>;

/** Nothing has been written yet. */
export interface UndoQuestion {
  fingerprint: string;
  marked: { path: string; mark: Mark }[];
  /** How many changes need no yes. */
  others: number;
}

interface Undone {
  restored: string[];
  failed: { path: string; why: string }[];
  /** The first message whose changes it concerns. */
  since: number;
}

export type UndoOutcome = UndoQuestion | Undone;

/** The entries that undo and editing add to a chat's log. */
export type UndoEvent =
  | { type: 'undo'; redo: boolean; count: number; paths: string[]; since: number }
  /** Takes the events from the message `to` on out of the chat. `kept` are files that still have their changes. */
  | { type: 'rewind'; to: number; kept: string[] };

const chat = z.object({ chatId: z.string() });

export const changeRequests = {
  /** `revision` only makes the window ask again. */
  'changes.list': chat.extend({ revision: z.int().optional() }),
  'changes.diff': chat.extend({ file: z.int(), revision: z.int().optional() }),
  'changes.undo': chat.extend({ target: undoTarget, answer: undoAnswer.optional() }),
  'chat.edit': chat.extend({ seq: z.int(), text: messageText }),
};

export interface ChangeResponses {
  'changes.list': Changes;
  'changes.diff': FileDiff;
  'changes.undo': UndoOutcome;
}
