import { type ReactNode, useRef, useState } from 'react';
import type { ShownSetting, ShownValue } from '../../preload/contract/settings-screen.ts';
import { useUi } from '../state/ui.ts';
import { Icon } from '../ui/icon.tsx';
import { EntryForm } from './entry-form.tsx';
import { EntryRow } from './entry-row.tsx';
import { Rows, Section } from './parts.tsx';
import { useFinder } from './search.ts';
import { labelOf } from './value-control.tsx';

/** With more defaults than this, they are folded away. */
const MAX_OPEN_DEFAULTS = 8;

const RULE_GROUPS = new Set(['commands', 'urls', 'files']);

/** A setting that is a table, with the entries of every layer. */
export function EntryTable({ setting }: { setting: ShownSetting }): ReactNode {
  const { key, title, description, group, remark } = setting;
  const [adding, setAdding] = useState(false);
  const opener = useRef<HTMLButtonElement>(null);
  const close = (): void => {
    setAdding(false);
    opener.current?.focus();
  };
  const action = (
    <button ref={opener} type="button" className="button" aria-expanded={adding} onClick={() => setAdding(!adding)}>
      <Icon name="add" /> {RULE_GROUPS.has(group) ? 'Add rule' : 'Add'}
    </button>
  );
  return (
    <Section title={title} about={description} keywords={key} action={action}>
      {adding && <EntryForm setting={setting} onClose={close} />}
      <Entries setting={setting} />
      {remark && <small>{remark}</small>}
    </Section>
  );
}

export function Entries({ setting }: { setting: ShownSetting }): ReactNode {
  const found = useFinder();
  const wanted = useUi((ui) => (setting.group === 'commands' ? ui.rule : null));
  const [unfolded, setUnfolded] = useState(false);
  const isWanted = ({ entry, source }: ShownValue): boolean => entry === wanted?.key && source === wanted?.source;
  const values = setting.values.filter(({ entry, value, source, note, flag }) =>
    found(entry, labelOf(setting.control, value), source, note, flag?.kind),
  );
  const defaults = values.filter(({ source }) => source === 'default');
  const folds = defaults.length > MAX_OPEN_DEFAULTS;
  const open = folds ? values.filter((shown) => shown.source !== 'default' || isWanted(shown)) : values;
  const rows = (items: ShownValue[]): ReactNode => (
    <Rows items={items}>
      {(shown) => (
        <EntryRow
          key={`${shown.source} ${shown.key} ${shown.entry}`}
          {...{ setting, shown }}
          wanted={isWanted(shown)}
        />
      )}
    </Rows>
  );
  return (
    <>
      {wanted && !setting.values.some(isWanted) && (
        <p>
          The rule <code>{wanted.key}</code> is no longer there.
        </p>
      )}
      {open.length === 0 && found() && <p className="vacant">You have none yet.</p>}
      {rows(open)}
      {folds && (
        <details data-found onToggle={({ currentTarget }) => setUnfolded(currentTarget.open)}>
          <summary>
            Default rules <small>{defaults.length}</small>
          </summary>
          {unfolded && setting.group === 'commands' && (
            <p className="about">Those that allow do so only with harmless options, and inside the workspace.</p>
          )}
          {unfolded && setting.ordered && <p className="about">These come before yours, so yours win.</p>}
          {unfolded && rows(defaults.filter((shown) => !isWanted(shown)))}
        </details>
      )}
    </>
  );
}
