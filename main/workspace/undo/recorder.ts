import { existsSync } from 'node:fs';
import type { Mark } from '../../../preload/contract/changes.ts';
import { statOf } from '../git-process.ts';
import { contains } from '../paths.ts';
import { type Activity, attribute, CLOCK_LAG_MS, type Reach, type Running } from './attribution.ts';
import { type Checkpoint, loadCheckpoint, scan, type Scanned } from './scan.ts';
import { foldersAbove, isOmitted, omissionOf, omitted, readState } from './state.ts';
import type { ChangeRow, Delta, RecordRow, UndoStore } from './store.ts';
import { markStrays, wasMoved } from './strays.ts';
import { Refusal } from './walk.ts';

export type Turn = Pick<RecordRow, 'chat' | 'root' | 'seq' | 'title'>;

interface Open extends Turn, Activity {
  id: number;
  scans: boolean;
  /** What changed outside a scan. The checkpoint may lack it, and then shows nothing when a command changes it back. */
  touched: Set<string>;
}

interface Workspace {
  checkpoint: Checkpoint;
  /** When its scan began, if that is known. */
  scanned: number;
  /** Until then, another scan before a command would cost too great a share of the time. */
  freshUntil: number;
  /** The records that have written since the scan. */
  writers: Set<number>;
  refusal?: string;
}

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
    const lingering = this.lingering(chat);
    if (this.#open.get(chat)?.seq !== turn.seq) this.finish(chat);
    if (reach.anything && root !== null) {
      const { freshUntil, writers, refusal } = this.#workspace(root);
      const othersWrote = [...writers].some((id) => id !== this.#open.get(chat)?.id);
      this.#use(chat, root);
      if (!refusal && (othersWrote || Date.now() >= freshUntil)) this.#scan(root);
    }
    const open = this.#open.get(chat) ?? this.#begin(turn, lingering !== undefined);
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
      this.#write(open, { path, old: 'none', new: omitted(isInside(path) ? 'git' : 'outside') }, null, true);

    // A `.` names nothing in particular.
    const particular = reach.mentions.filter((path) => isInside(path) && path !== root);
    const mentioned = new Map(particular.map((path) => [path, existsSync(path)]));
    const written = new Set([...reach.writes, ...watched.filter((path) => !mentioned.has(path))]);
    const rivals = reach.anything ? this.#rivals(open) : [];
    for (const rival of rivals) rival.overlapped = true;
    const overlapped = rivals.some((rival) => rival.reach.anything);
    const absent = watched.filter((path) => !existsSync(path));
    open.calls.set(callId, { reach, written, mentioned, watched, absent, started: Date.now(), overlapped });
    if (!reach.anything) return;
    this.#watch(open);
    const refusal = root === null ? 'no folder is open' : this.#workspace(root).refusal;
    if (refusal) this.#refuse(open, refusal);
  }

  after(chat: string, callId: string, { ended, lingers }: { ended: number; lingers: boolean }): void {
    const open = this.#open.get(chat);
    const call = open?.calls.get(callId);
    if (!open || !call) return;
    call.ended = ended;
    this.#observe(chat, [...call.watched, ...(call.reach.anything ? open.touched : [])]);
    if (call.reach.anything) this.#rescan(open);
    const strays = call.absent.filter(
      (path) => !this.#isScanned(open, path) && wasMoved(statOf(path), call.started - CLOCK_LAG_MS),
    );
    markStrays(this.#store, open.id, strays);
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

  /** The turn whose record is taking what a background command changes. */
  lingering(chat: string): Turn | undefined {
    const open = this.#open.get(chat);
    return open?.lingers && open.scans ? open : undefined;
  }

  /** Goes on with a lingering turn in a new record, from the files as they are now. */
  resume(turn: Turn): void {
    this.checkpoint(turn);
    this.#begin(turn, true);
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

  #begin({ chat, root, seq, title }: Turn, lingers: boolean): Open {
    const id = this.#store.addRecord({ chat, root, seq, title, kind: 'turn' });
    const open: Open = { chat, root, seq, title, id, lingers, scans: false, calls: new Map(), touched: new Set() };
    this.#open.set(chat, open);
    if (lingers) this.#watch(open);
    return open;
  }

  #watch(open: Open): void {
    open.scans = true;
    this.#store.run('UPDATE records SET scans = 1 WHERE id = ?', open.id);
  }

  #use(chat: string, root: string): void {
    this.#store.run('INSERT OR REPLACE INTO uses VALUES (?, ?, ?)', chat, root, Date.now());
  }

  #others(open: Open): Open[] {
    return [...this.#open.values()].filter((other) => other !== open && other.root === open.root);
  }

  #rivals(open: Open): Running[] {
    return this.#others(open).flatMap(({ calls }) => [...calls.values()]);
  }

  #workspace(root: string): Workspace {
    const workspace = this.#workspaces.get(root) ?? {
      checkpoint: loadCheckpoint(this.#store, root),
      scanned: 0,
      freshUntil: 0,
      writers: new Set(),
    };
    this.#workspaces.set(root, workspace);
    return workspace;
  }

  #isScanned({ root, scans }: Open, path: string): boolean {
    const entry = scans && root !== null ? this.#workspace(root).checkpoint.get(path) : undefined;
    return entry !== undefined && !isOmitted(entry.state);
  }

  #rescan({ root }: Open): void {
    if (root !== null && !this.#workspace(root).refusal) this.#scan(root);
  }

  #scan(root: string): void {
    const workspace = this.#workspace(root);
    const here = [...this.#open.values()].filter((open) => open.root === root);
    const watching = here.filter(({ scans }) => scans);
    const started = Date.now();
    try {
      const options = { hold: here.length > 0, without: this.#userData, since: workspace.scanned - CLOCK_LAG_MS };
      const { checkpoint, deltas } = scan(this.#store, root, workspace.checkpoint, options);
      const freshUntil = Date.now() + Math.min((Date.now() - started) * IDLE_PER_SCAN, MAX_FRESH_MS);
      this.#workspaces.set(root, { checkpoint, scanned: started, freshUntil, writers: new Set() });
      for (const open of watching) this.#take(open, deltas);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      workspace.refusal = error.message;
      for (const open of watching) this.#refuse(open, error.message);
    }
  }

  #take(open: Open, deltas: readonly Scanned[]): void {
    for (const delta of deltas) {
      const kept = isOmitted(delta.new) && omissionOf(delta.new) === 'ignored' && this.#row(open, delta.path);
      // An ignored file that was named once has a copy, and stays covered.
      if (!kept) this.#attribute(open, delta);
      else if (!isOmitted(kept.new)) this.#observe(open.chat, [delta.path]);
    }
    const strays = deltas.flatMap(({ path, stray }) => (stray ? path : []));
    markStrays(this.#store, open.id, strays);
  }

  /** From here on the record takes only named files, since a later scan would have nothing sound to compare with. */
  #refuse(open: Open, why: string): void {
    open.scans = false;
    const note = `Of what commands and other programs changed, only existing files that they name are covered, because ${why}.`;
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
    const { mark, own } = attribute(delta, open, this.#rivals(open), this.#store.limits.longCallMs);
    this.#write(open, delta, mark, own);
  }

  #row({ id }: Open, path: string): ChangeRow | undefined {
    return this.#store.rows<ChangeRow>('SELECT * FROM changes WHERE record = ? AND path = ?', id, path)[0];
  }

  #write(open: Open, delta: Delta, mark: Mark | null, own: boolean): void {
    const row = this.#row(open, delta.path);
    if (row?.new === delta.new) return;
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
