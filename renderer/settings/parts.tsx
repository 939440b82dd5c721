import { type MouseEvent, type ReactNode, use, useId, useState } from 'react';
import type { ShownValue } from '../../preload/contract/settings-screen.ts';
import type { SettingSource } from '../../preload/contract/settings.ts';
import { request } from '../state/bridge.ts';
import { report } from '../state/ui.ts';
import { Icon, IconButton } from '../ui/icon.tsx';
import { missingWords, SoughtWords } from './search.ts';

const ROWS_AT_ONCE = 200;

interface SectionProps {
  title: string;
  /** Code stands in backticks. */
  about?: string;
  /** Further words by which a search finds all of it. */
  keywords?: string;
  action?: ReactNode;
  children: ReactNode;
}

export function Section({ title, about, keywords, action, children }: SectionProps): ReactNode {
  const words = missingWords(use(SoughtWords), title, keywords);
  const id = useId();
  return (
    <section className="stack part" aria-labelledby={id}>
      <div className="line part-head">
        <div className="grow">
          <h2 id={id} tabIndex={-1} data-found={words.length === 0 || undefined}>
            {title}
          </h2>
          {about && <About text={about} />}
        </div>
        {action}
      </div>
      <SoughtWords value={words}>{children}</SoughtWords>
    </section>
  );
}

export function About({ text, id }: { text: string; id?: string }): ReactNode {
  return (
    <p id={id} className="about">
      {text.split('`').map((part, index) => (index % 2 === 0 ? part : <code key={index}>{part}</code>))}
    </p>
  );
}

/** A long list grows on request. */
export function Rows<Item>({ items, children }: { items: Item[]; children: (item: Item) => ReactNode }): ReactNode {
  const [count, setCount] = useState(ROWS_AT_ONCE);
  return (
    <ul className="plain listing">
      {items.slice(0, count).map(children)}
      {items.length > count && (
        <li className="line">
          <button type="button" className="link" onClick={() => setCount(count * 3)}>
            Show more of {items.length.toLocaleString('en')}
          </button>
        </li>
      )}
    </ul>
  );
}

const sourceLabels: Record<SettingSource, string> = {
  default: 'Default',
  user: 'User',
  workspace: 'Workspace',
  policy: 'Policy',
};

export function SourceMark({ source }: { source: SettingSource }): ReactNode {
  const locked = source === 'policy';
  return (
    <span className="source" data-source={source} title={locked ? 'Locked by your organisation’s policy' : undefined}>
      {locked && <Icon name="lock" />}
      {sourceLabels[source]}
    </span>
  );
}

export function ShowInFile({ shown: { key, entry, source } }: { shown: ShownValue }): ReactNode {
  if (source !== 'user' && source !== 'workspace') return null;
  const open = async (): Promise<void> =>
    request('app.openFile', await request('settings.placeOf', { key, entry, source }));
  return <IconButton icon="go-to-file" label="Show in file" onClick={() => void open().catch(report)} />;
}

/** For a button whose row is about to go: the keyboard moves to the row beside it, or else to the section's title. */
export function passFocusOn({ currentTarget }: MouseEvent): void {
  const row = currentTarget.closest('li');
  const buttons = (row?.nextElementSibling ?? row?.previousElementSibling)?.querySelectorAll('button') ?? [];
  ([...buttons].at(-1) ?? currentTarget.closest('section')?.querySelector('h2'))?.focus();
}
