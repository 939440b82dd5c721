import { type ReactNode, useId, useState } from 'react';
import type { ImportItem, ImportSource, LeftOut } from '../../preload/contract/import.ts';
import { visible } from '../../preload/contract/text.ts';
import { shortPath } from '../state/app.ts';
import { Exact } from '../ui/exact.tsx';
import { FileLink } from '../ui/file-link.tsx';
import { Icon } from '../ui/icon.tsx';

interface Ticking {
  isTicked: (item: ImportItem) => boolean;
  onTick: (items: ImportItem[], on: boolean) => void;
}

const KINDS = { server: 'MCP servers', setting: 'Settings', file: 'Tool sets, prompts, agents and instructions' };

export function SourceSection({ source, ...ticking }: { source: ImportSource } & Ticking): ReactNode {
  const { label, folder, items, leftOut } = source;
  return (
    <section className="stack import-source" aria-label={label}>
      <h3>
        {visible(label)} <small>{shortPath(folder)}</small>
      </h3>
      {leftOut.map(
        ({ what, line, why }, index) =>
          line && (
            <p key={index}>
              <Icon name="error" className="bad" /> Left out:{' '}
              <FileLink place={{ path: what, line }}>
                {shortPath(what)}, line {line}
              </FileLink>
              : {visible(why)}
            </p>
          ),
      )}
      {[...Map.groupBy(items, ({ kind }) => kind)].map(([kind, some]) => (
        <Group key={kind} kind={kind} items={some} {...ticking} />
      ))}
      <LeftOutList leftOut={leftOut.filter(({ line }) => !line)} />
    </section>
  );
}

function Group({
  kind,
  items,
  isTicked,
  onTick,
}: { kind: ImportItem['kind']; items: ImportItem[] } & Ticking): ReactNode {
  const count = items.filter(isTicked).length;
  const all = count === items.length;
  return (
    <ul className="plain listing" aria-label={KINDS[kind]}>
      <li className="line wrap import-head">
        <label className="line grow">
          <input
            type="checkbox"
            checked={all}
            ref={(box) => {
              if (box) box.indeterminate = count > 0 && !all;
            }}
            onChange={() => onTick(items, !all)}
          />
          {KINDS[kind]}
        </label>
        {kind !== 'file' && <small>Goes into {shortPath(items[0]?.target ?? '')}</small>}
      </li>
      {items.map((item) => (
        <Row key={item.id} item={item} ticked={isTicked(item)} onTick={(on) => onTick([item], on)} />
      ))}
    </ul>
  );
}

function Row({
  item,
  ticked,
  onTick,
}: {
  item: ImportItem;
  ticked: boolean;
  onTick: (on: boolean) => void;
}): ReactNode {
  const { kind, name, text, target, widens, notes } = item;
  const [open, setOpen] = useState(false);
  const about = useId();
  const content = (
    <div className="box mono">
      <Exact text={text.replaceAll('\r\n', '\n')} />
    </div>
  );
  return (
    <li className="import-item">
      <label>
        <input type="checkbox" checked={ticked} aria-describedby={about} onChange={() => onTick(!ticked)} />
        <span className={kind === 'setting' ? 'mono' : undefined}>
          <Exact text={kind === 'setting' ? text : name} />
        </span>
      </label>
      <div id={about}>
        {widens && (
          <small className="amber">
            <Icon name="shield" /> Widens permissions. {widens}.
          </small>
        )}
        {notes.map((note, index) => (
          <small key={index}>{visible(note)}</small>
        ))}
      </div>
      {kind === 'server' && content}
      {kind === 'file' && (
        <details onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
          <summary>Goes to {visible(shortPath(target))}</summary>
          {open && content}
        </details>
      )}
    </li>
  );
}

function LeftOutList({ leftOut }: { leftOut: LeftOut[] }): ReactNode {
  if (leftOut.length === 0) return null;
  return (
    <>
      <h4>Left out</h4>
      <dl className="import-left-out">
        {[...Map.groupBy(leftOut, ({ why }) => why)].map(([why, some]) => (
          <div key={why}>
            <dt>{visible(why)}</dt>
            <dd>{visible(some.map(({ what }) => shortPath(what)).join(' · '))}</dd>
          </div>
        ))}
      </dl>
    </>
  );
}
