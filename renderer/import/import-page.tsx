import './import.css';
import { type ReactNode, useEffect, useRef, useState } from 'react';
import { messageOf } from '../../preload/contract/errors.ts';
import type { ImportItem, ImportSource } from '../../preload/contract/import.ts';
import { counted } from '../../preload/contract/text.ts';
import { KeychainNote } from '../servers/server-needs.tsx';
import { request } from '../state/bridge.ts';
import { Problem } from '../ui/problem.tsx';
import { SourceSection } from './source-section.tsx';

/** The id of the item that is ticked, by slot. */
type Ticks = ReadonlyMap<string, string>;

const itemsOf = (sources: ImportSource[]): ImportItem[] => sources.flatMap(({ items }) => items);

export function ImportPage(): ReactNode {
  const [sources, setSources] = useState<ImportSource[]>();
  const [ticks, setTicks] = useState<Ticks>(new Map());
  const [outcome, setOutcome] = useState<{ done?: string; problem?: string }>({});
  const [busy, setBusy] = useState(false);
  const heading = useRef<HTMLHeadingElement>(null);
  const fail = (error: unknown): void => setOutcome({ problem: messageOf(error) });

  useEffect(() => {
    // The offer's button is gone once it has led here.
    if (document.activeElement === document.body) heading.current?.focus();
    request('import.preview').then(
      (found) => {
        setSources(found);
        setTicks(new Map(itemsOf(found).flatMap(({ slot, id, ticked }) => (ticked ? [[slot, id]] : []))));
      },
      (error: unknown) => setOutcome({ problem: messageOf(error) }),
    );
  }, []);

  const items = itemsOf(sources ?? []);
  const isTicked = ({ slot, id }: ImportItem): boolean => ticks.get(slot) === id;
  const chosen = items.filter(isTicked);
  const widening = chosen.filter(({ widens }) => widens).length;
  const tick = (some: ImportItem[], on: boolean): void => {
    const next = new Map(ticks);
    for (const item of some) {
      if (on) next.set(item.slot, item.id);
      else if (isTicked(item)) next.delete(item.slot);
    }
    setTicks(next);
  };
  // Ticks stay with their ids, so an item that has changed comes back without one.
  const lookAgain = (): Promise<void> => request('import.preview').then(setSources, fail);
  const apply = async (): Promise<void> => {
    setBusy(true);
    await request(
      'import.apply',
      chosen.map(({ id }) => id),
    ).then(
      ({ imported, failures }) =>
        setOutcome({ done: `Imported ${counted(imported, 'item')}.`, problem: failures.join(' ') }),
      fail,
    );
    await lookAgain();
    setBusy(false);
    heading.current?.focus();
  };

  return (
    <div className="import stack">
      <div className="line">
        <h2 ref={heading} tabIndex={-1} className="grow">
          Import from other apps
        </h2>
        <button type="button" className="button" onClick={() => void lookAgain()}>
          Look again
        </button>
      </div>
      <p className="muted">
        From VS Code, Insiders and VSCodium, and servers from Claude Desktop and Cursor. Their files are only read, and
        nothing that you have in Belay is replaced.
      </p>
      <output>
        {outcome.done}{' '}
        {sources &&
          items.length === 0 &&
          (outcome.done ? 'Nothing is left to import.' : 'Nothing was found to import.')}
      </output>
      <Problem text={outcome.problem} />
      {items.some(({ kind, text }) => kind === 'server' && text.includes('${input:')) && <KeychainNote />}
      {sources?.map((source) => (
        <SourceSection key={source.folder} source={source} isTicked={isTicked} onTick={tick} />
      ))}
      {items.length > 0 && (
        <div className="line wrap import-bar">
          <button
            type="button"
            className="button primary"
            disabled={busy || chosen.length === 0}
            onClick={() => void apply()}
          >
            Import {counted(chosen.length, 'item')}
          </button>
          {widening > 0 && (
            <span className="amber">{counted(widening, 'of them widens', 'of them widen')} permissions.</span>
          )}
        </div>
      )}
    </div>
  );
}
