import { existsSync } from 'node:fs';
import type { Mark } from '../../../preload/contract/changes.ts';
import { contains, foldersAbove, statOf } from '../paths.ts';
import { type Activity, attribute, CLOCK_LAG_MS, type Reach, type Running } from './attribution.ts';
import { enterChange, rowOf } from './ledger.ts';
import type { Scanned } from './scan.ts';
import { isOmitted, omissionOf, omitted, readState } from './state.ts';
import type { ChangeRow, Delta, RecordRow, UndoStore } from './store.ts';
import { followStrays, markStrays, identityAt, wasMovedTo } from './strays.ts';
import { Workspace } from './workspace.ts';

export type Turn = Pick<RecordRow, 'chat' | 'root' | 'seq' | 'title'>;

interface Open extends Turn, Activity {
  id: number;
  scans: boolean;
  /** What changed outside a scan. The checkpoint may lack it, and then shows nothing when a command changes it back. */
  touched: Set<string>;
  /** The calls after which the scan only skimmed, the latest first. */
  skimmed: Running[];
}

const idle = (): Pick<Open, 'calls' | 'touched' | 'skimmed'> => ({ calls: new Map(), touched: new Set(), skimmed: [] });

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
      this.#open.set(row.chat, { ...row, ...idle(), scans: row.scans > 0, cutOff: true });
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
    this.#scan(root, true);
  }

  before(turn: Turn, callId: string, reach: Reach): void {
    const { chat, root } = turn;
    const lingering = this.lingering(chat);
    if (this.#open.get(chat)?.seq !== turn.seq) this.finish(chat);
    if (reach.anything && root !== null) {
      const { isFresh, writers, refusal } = this.#workspace(root);
      const othersWrote = [...writers].some((id) => id !== this.#open.get(chat)?.id);
      if (!this.#open.get(chat)?.scans) this.#use(chat, root);
      if (!refusal && (othersWrote || !isFresh)) this.#scan(root, false);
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
    // The first look at a path would take what a call has written unheard for what was there before the turn.
    if (watched.some((path) => this.#mayBeUnheard(open, path))) this.audit(chat);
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
    const identities = new Map(watched.map((path) => [path, identityAt(path)]));
    open.calls.set(callId, { reach, written, mentioned, watched: identities, started: Date.now(), overlapped });
    if (!reach.anything) return;
    if (!open.scans) this.#watch(open);
    const refusal = root === null ? 'no folder is open' : this.#workspace(root).refusal;
    if (refusal) this.#refuse(open, refusal);
  }

  after(chat: string, callId: string, { ended, lingers }: { ended: number; lingers: boolean }): void {
    const open = this.#open.get(chat);
    const call = open?.calls.get(callId);
    if (!open || !call) return;
    call.ended = ended;
    this.#observe(chat, [...call.watched.keys(), ...(call.reach.anything ? open.touched : [])]);
    if (call.reach.anything && this.#rescan(open, false)) open.skimmed.unshift(call);
    const strays = [...call.watched]
      .filter(([path, was]) => !this.#isScanned(open, path) && wasMovedTo(path, was, call.started - CLOCK_LAG_MS))
      .flatMap(([path]) => this.#row(open, path) ?? []);
    markStrays(this.#store, open.id, strays);
    open.calls.delete(callId);
    if (lingers) open.lingers = true;
  }

  /** Makes up for skims with a whole scan, to find what calls have written unheard. Gives whether one was due. */
  audit(chat: string): boolean {
    const open = this.#open.get(chat);
    if (!open?.scans || open.skimmed.length === 0) return false;
    const [running, ended] = [open.calls, open.skimmed.splice(0)];
    // What has been heard since is not theirs.
    if (!this.#rescan(open, false)) return true;
    open.calls = new Map([...running, ...ended.map((call, index) => [`${index}`, call] as const)]);
    this.#rescan(open, true);
    open.calls = running;
    return true;
  }

  /** With `keepOpen`, the record goes on to take what a background command changes. */
  finish(chat: string, keepOpen = false): void {
    const open = this.#open.get(chat);
    if (!open) return;
    if (open.scans && !this.audit(chat)) this.#rescan(open, true);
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
    for (const workspace of this.#workspaces.values()) workspace.unload();
  }

  #begin({ chat, root, seq, title }: Turn, lingers: boolean): Open {
    const id = this.#store.addRecord({ chat, root, seq, title, kind: 'turn' });
    const open: Open = { chat, root, seq, title, id, lingers, scans: false, ...idle() };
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
    const workspace = this.#workspaces.get(root) ?? new Workspace(this.#store, root, this.#userData);
    this.#workspaces.set(root, workspace);
    return workspace;
  }

  #isScanned({ root, scans }: Open, path: string): boolean {
    return scans && root !== null && this.#workspace(root).covers(path);
  }

  #mayBeUnheard(open: Open, path: string): boolean {
    const first = open.skimmed.at(-1);
    const stats = first && !this.#row(open, path) && statOf(path);
    return stats ? stats.isFile() && stats.ctimeMs > first.started - CLOCK_LAG_MS : false;
  }

  /** Gives whether it only skimmed. */
  #rescan({ root }: Open, whole: boolean): boolean {
    if (root === null || this.#workspace(root).refusal) return false;
    this.#scan(root, whole);
    return this.#workspace(root).skimmed;
  }

  #scan(root: string, whole: boolean): void {
    const workspace = this.#workspace(root);
    const here = [...this.#open.values()].filter((open) => open.root === root);
    const deltas = workspace.scan({ whole, hold: here.length > 0 });
    for (const open of here.filter(({ scans }) => scans)) {
      if (workspace.refusal) this.#refuse(open, workspace.refusal);
      else this.#take(open, deltas);
    }
  }

  #take(open: Open, deltas: readonly Scanned[]): void {
    for (const delta of deltas) {
      const kept = isOmitted(delta.new) && omissionOf(delta.new) === 'ignored' && this.#row(open, delta.path);
      // An ignored file that was named once has a copy, and stays covered.
      if (!kept) this.#attribute(open, delta);
      else if (!isOmitted(kept.new)) this.#observe(open.chat, [delta.path]);
    }
    const strays = deltas.filter(({ stray }) => stray);
    markStrays(this.#store, open.id, strays);
    followStrays(this.#store, open.id, deltas);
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
    return rowOf(this.#store, id, path);
  }

  #write({ id }: Open, delta: Delta, mark: Mark | null, own: boolean): void {
    enterChange(this.#store, id, delta, { mark, own });
  }
}
