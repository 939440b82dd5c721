import { existsSync } from 'node:fs';
import type { Mark } from '../../../preload/contract/changes.ts';
import { statOf } from '../git-process.ts';
import { contains } from '../paths.ts';
import { type Checkpoint, loadCheckpoint, scan, type Scanned } from './scan.ts';
import { foldersAbove, isOmitted, omissionOf, omitted, readState } from './state.ts';
import type { ChangeRow, Delta, RecordRow, UndoStore } from './store.ts';
import { Refusal } from './walk.ts';

export type Turn = Pick<RecordRow, 'chat' | 'root' | 'seq' | 'title'>;

/** What a call may change. All paths are real ones. */
export interface Reach {
  /** What it says that it writes. */
  writes: string[];
  /** The words of a command, taken as paths. */
  mentions: string[];
  /** It may change any file. */
  anything: boolean;
}

interface Running {
  reach: Reach;
  named: Set<string>;
  watched: string[];
  started: number;
  ended?: number;
  /** Another chat was running something that may change any file. */
  overlapped: boolean;
}

interface Open extends Turn {
  id: number;
  scans: boolean;
  calls: Map<string, Running>;
  /** What changed outside a scan. The checkpoint may lack it, and then shows nothing when a command changes it back. */
  touched: Set<string>;
  /** A command has outlived its call. */
  lingers?: true;
  /** It was open when Belay ended, or the store failed. */
  cutOff?: true;
}

interface Workspace {
  checkpoint: Checkpoint;
  /** Until then, another scan before a command would cost too great a share of the time. */
  freshUntil: number;
  /** The records that have written since the scan. */
  writers: Set<number>;
  refusal?: string;
}

/** File times come from a clock that lags. */
const CLOCK_LAG_MS = 50;
const CLOCK_TICK_MS = process.platform === 'win32' ? 20 : 2;
const IDLE_PER_SCAN = 10;
const MAX_FRESH_MS = 5000;

/** Notes what changes during turns, and who may have changed it. Each method is to be run in a transaction. */
export class Recorder {
  readonly #store: UndoStore;
  readonly #userData: string;
  readonly #open = new Map<string, Open>();
  readonly #workspaces = new Map<string, Workspace>();

  constructor(store: UndoStore, userData: string) {
    this.#store = store;
    this.#userData = userData;
    this.reload();
  }

  /** Forgets all that is not stored, as it must after a transaction has failed. */
  reload(): void {
    this.unload();
    this.#open.clear();
    for (const row of this.#store.rows<RecordRow>('SELECT * FROM records WHERE open'))
      this.#open.set(row.chat, { ...row, scans: row.scans > 0, calls: new Map(), touched: new Set(), cutOff: true });
  }

  /** Closes the turns that the end of the app cut off. */
  recover(): void {
    for (const { id, chat } of this.#open.values()) {
      const rows = this.#store.rows<ChangeRow>('SELECT * FROM changes WHERE record = ?', id);
      const paths = rows.filter((row) => !isOmitted(row.new)).map(({ path }) => path);
      this.#observe(chat, paths);
      this.finish(chat);
    }
  }

  checkpoint({ chat, root }: Pick<Turn, 'chat' | 'root'>): void {
    if (root === null) return;
    this.#use(chat, root);
    this.#scan(root);
  }

  before(turn: Turn, callId: string, reach: Reach): void {
    const { chat, root } = turn;
    if (this.#open.get(chat)?.seq !== turn.seq) this.finish(chat);
    if (reach.anything && root !== null) {
      const { freshUntil, writers, refusal } = this.#workspace(root);
      const othersWrote = [...writers].some((id) => id !== this.#open.get(chat)?.id);
      this.#use(chat, root);
      if (!refusal && (othersWrote || Date.now() >= freshUntil)) this.#scan(root);
    }
    const open = this.#open.get(chat) ?? this.#begin(turn);
    const isInside = (path: string): boolean => root !== null && contains(root, path);
    const files = [
      ...reach.writes.filter((path) => !reach.anything || isInside(path)),
      ...reach.mentions.filter((path) => isInside(path) && statOf(path)?.isFile()),
    ];
    const watched = files
      .flatMap((path) => [path, ...foldersAbove(path).filter((folder) => !existsSync(folder))])
      .filter((path) => !/(^|[\\/])\.git([\\/]|$)/i.test(path));
    this.#observe(chat, [...watched, ...(reach.anything ? open.touched : [])]);
    for (const path of reach.writes.filter((each) => !watched.includes(each)))
      this.#write(open, { path, old: 'none', new: omitted(isInside(path) ? 'ignored' : 'outside') }, null, true);

    // A `.` names nothing in particular.
    const particular = reach.mentions.filter((path) => isInside(path) && path !== root);
    const named = new Set([...reach.writes, ...particular, ...watched]);
    const rivals = reach.anything ? this.#others(open).flatMap(({ calls }) => [...calls.values()]) : [];
    for (const rival of rivals) rival.overlapped = true;
    const overlapped = rivals.some((rival) => rival.reach.anything);
    open.calls.set(callId, { reach, named, watched, started: Date.now(), overlapped });
    if (!reach.anything) return;
    open.scans = true;
    const refusal = root === null ? 'no folder is open' : this.#workspace(root).refusal;
    this.#store.run('UPDATE records SET scans = 1 WHERE id = ?', open.id);
    if (refusal) this.#refuse(open, refusal);
  }

  after(chat: string, callId: string, { ended, lingers }: { ended: number; lingers: boolean }): void {
    const open = this.#open.get(chat);
    const call = open?.calls.get(callId);
    if (!open || !call) return;
    call.ended = ended;
    this.#observe(chat, [...call.watched, ...(call.reach.anything ? open.touched : [])]);
    if (call.reach.anything) this.#rescan(open);
    open.calls.delete(callId);
    if (lingers) open.lingers = true;
  }

  /** With `keepOpen`, the record goes on to take what a background command changes. */
  finish(chat: string, keepOpen = false): void {
    const open = this.#open.get(chat);
    if (!open) return;
    if (open.scans) this.#rescan(open);
    if (keepOpen) return;
    this.#store.run('DELETE FROM changes WHERE record = ? AND old = new', open.id);
    this.#store.run('UPDATE records SET open = 0 WHERE id = ?', open.id);
    this.#open.delete(chat);
  }

  /** Tells the running turns of what an undo wrote. */
  wrote(root: string | null, record: number, deltas: readonly Delta[]): void {
    if (root !== null) this.#workspaces.get(root)?.writers.add(record);
    for (const open of this.#open.values())
      if (open.root === root && open.scans) for (const delta of deltas) this.#write(open, delta, 'chat', false);
  }

  forget(chat: string): void {
    this.#open.delete(chat);
    for (const table of ['records', 'uses']) this.#store.run(`DELETE FROM ${table} WHERE chat = ?`, chat);
  }

  /** To be called when the stored checkpoints may differ from those in memory. */
  unload(): void {
    this.#workspaces.clear();
  }

  #begin(turn: Turn): Open {
    const id = this.#store.addRecord({ ...turn, kind: 'turn' });
    const open: Open = { ...turn, id, scans: false, calls: new Map(), touched: new Set() };
    this.#open.set(turn.chat, open);
    return open;
  }

  #use(chat: string, root: string): void {
    this.#store.run('INSERT OR REPLACE INTO uses VALUES (?, ?, ?)', chat, root, Date.now());
  }

  #others(open: Open): Open[] {
    return [...this.#open.values()].filter((other) => other !== open && other.root === open.root);
  }

  #workspace(root: string): Workspace {
    const workspace = this.#workspaces.get(root) ?? {
      checkpoint: loadCheckpoint(this.#store, root),
      freshUntil: 0,
      writers: new Set(),
    };
    this.#workspaces.set(root, workspace);
    return workspace;
  }

  #rescan({ root }: Open): void {
    if (root !== null && !this.#workspace(root).refusal) this.#scan(root);
  }

  #scan(root: string): void {
    const workspace = this.#workspace(root);
    const watching = [...this.#open.values()].filter((open) => open.root === root && open.scans);
    const started = Date.now();
    try {
      const options = { hold: watching.length > 0, without: this.#userData };
      const { checkpoint, deltas } = scan(this.#store, root, workspace.checkpoint, options);
      const freshUntil = Date.now() + Math.min((Date.now() - started) * IDLE_PER_SCAN, MAX_FRESH_MS);
      this.#workspaces.set(root, { checkpoint, freshUntil, writers: new Set() });
      for (const open of watching) for (const delta of deltas) this.#attribute(open, delta);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      workspace.refusal = error.message;
      for (const open of watching) this.#refuse(open, error.message);
    }
  }

  /** From here on the record takes only named files, since a later scan would have nothing sound to compare with. */
  #refuse(open: Open, why: string): void {
    open.scans = false;
    const note = `Of what commands and other programs changed, only the files that they name are covered, because ${why}.`;
    this.#store.run('UPDATE records SET scans = 0, note = ? WHERE id = ?', note, open.id);
  }

  /** Looks at single paths, covered by the checkpoint or not. */
  #observe(chat: string, paths: readonly string[]): void {
    const open = this.#open.get(chat);
    if (!open) return;
    for (const path of new Set(paths)) {
      const state = readState(path, this.#store);
      const old = this.#row(open, path)?.new;
      if (old === undefined) this.#write(open, { path, old: state, new: state }, null, false);
      if (old === undefined || old === state) continue;
      const time = state.startsWith('file') ? statOf(path)?.ctimeMs : undefined;
      const delta = { path, old, new: state, time };
      open.touched.add(path);
      this.#attribute(open, delta);
      for (const other of this.#others(open)) if (other.scans) this.#write(other, delta, 'chat', false);
      if (open.root !== null) this.#workspaces.get(open.root)?.writers.add(open.id);
    }
  }

  #attribute(open: Open, delta: Scanned): void {
    const { path, time } = delta;
    const calls = [...open.calls.values()].filter(({ started }) => time === undefined || time > started - CLOCK_LAG_MS);
    const names = ({ named }: Running): boolean => [path, ...foldersAbove(path)].some((each) => named.has(each));
    const blind = calls.find(({ reach }) => reach.anything);
    if (open.cutOff) return this.#write(open, delta, 'closed', true);
    // The look after a call can come a good while after its end.
    if (time && calls.length > 0 && calls.every(({ ended = Infinity }) => time > ended + CLOCK_TICK_MS))
      return this.#write(open, delta, 'meanwhile', true);
    if (calls.some(names)) return this.#write(open, delta, null, true);
    if (!blind) {
      const rival = this.#others(open).some((other) => other.calls.size > 0);
      return this.#write(open, delta, rival ? 'chat' : 'meanwhile', open.lingers ?? false);
    }
    const long = (blind.ended ?? Date.now()) - blind.started > this.#store.limits.longCallMs;
    this.#write(open, delta, blind.overlapped ? 'chat' : long ? 'unnamed' : null, true);
  }

  #row({ id }: Open, path: string): ChangeRow | undefined {
    return this.#store.rows<ChangeRow>('SELECT * FROM changes WHERE record = ? AND path = ?', id, path)[0];
  }

  #write(open: Open, delta: Delta, mark: Mark | null, own: boolean): void {
    const row = this.#row(open, delta.path);
    // A named file is looked at on its own, and a scan can add nothing to that.
    if (row && (row.new === delta.new || (isOmitted(delta.new) && omissionOf(delta.new) === 'ignored'))) return;
    // What others did before the chat first touched a file is not the chat's to undo.
    const start = row && (row.old === row.new || (own && !row.own)) ? undefined : row;
    this.#store.run(
      `INSERT INTO changes (record, path, old, new, mark, own) VALUES (?1, ?2, ?3, ?4, ?5, ?6)
       ON CONFLICT DO UPDATE SET old = ?3, new = ?4, mark = ?5, own = ?6, added = NULL, removed = NULL`,
      open.id,
      delta.path,
      start?.old ?? row?.new ?? delta.old,
      delta.new,
      start?.mark ?? mark,
      start?.own || Number(own),
    );
  }
}
