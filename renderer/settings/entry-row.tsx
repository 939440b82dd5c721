import { type ReactNode, useEffect, useId, useLayoutEffect, useRef, useState } from 'react';
import { flushSync } from 'react-dom';
import type { Flag, ShownSetting, ShownValue } from '../../preload/contract/settings-screen.ts';
import { visible } from '../../preload/contract/text.ts';
import { act } from '../state/bridge.ts';
import { showSettings } from '../state/ui.ts';
import { Exact } from '../ui/exact.tsx';
import { Icon, IconButton } from '../ui/icon.tsx';
import { EntryForm } from './entry-form.tsx';
import { passFocusOn, ShowInFile, SourceMark } from './parts.tsx';
import { labelOf } from './value-control.tsx';

interface Props {
  setting: ShownSetting;
  shown: ShownValue;
  /** The user came for this one. */
  wanted: boolean;
}

const flags: Record<Flag['kind'], [word: string, icon: string, colour: string]> = {
  dead: ['Dead', 'error', 'bad'],
  shadowed: ['Shadowed', 'circle-slash', 'muted'],
  waiting: ['Waiting', 'shield', 'amber'],
};

export function FlagText({ flag: { kind, text, by } }: { flag: Flag }): ReactNode {
  const [word, icon, colour] = flags[kind];
  return (
    <p className={`flag ${by ? 'amber' : colour}`}>
      <Icon name={icon} /> {word}: {visible(text.replace(/^[A-Z](?=[a-z]+ )/, (letter) => letter.toLowerCase()))}
    </p>
  );
}

export function EntryRow({ setting, shown, wanted }: Props): ReactNode {
  const { key, entry = '', value, source, flag, note } = shown;
  const [editing, setEditing] = useState(false);
  const row = useRef<HTMLLIElement>(null);
  const id = useId();
  useEffect(() => {
    if (!wanted) return;
    row.current?.scrollIntoView({ block: 'center' });
    row.current?.querySelector('button')?.focus({ preventScroll: true });
  }, [wanted]);
  // Under another key it is another row.
  useLayoutEffect(() => {
    const element = row.current;
    return () => {
      if (element?.contains(document.activeElement)) element.closest('section')?.querySelector('h2')?.focus();
    };
  }, []);
  const close = (): void => {
    flushSync(() => setEditing(false));
    row.current?.querySelector<HTMLElement>('[data-edit]')?.focus();
  };
  if (editing)
    return (
      <li ref={row} data-found>
        <EntryForm setting={setting} shown={shown} onClose={close} />
      </li>
    );

  const written = source === 'user' || source === 'workspace';
  const mover = (by: -1 | 1, label: string, icon: string): ReactNode => {
    if (!written || !setting.ordered) return null;
    const own = setting.values.filter((each) => each.source === source);
    const stuck = own.at(by < 0 ? 0 : -1) === shown;
    const move = (): void => {
      if (!stuck) act('settings.move', { key, entry, source, by });
    };
    return <IconButton {...{ icon, label }} aria-describedby={id} aria-disabled={stuck} onClick={move} />;
  };
  return (
    <li ref={row} className="entry" aria-current={wanted} data-flag={flag?.kind} data-found>
      <div className="grow">
        <code id={id}>
          <Exact text={entry} />
        </code>
        {note && <small> {note}</small>}
        {flag && <FlagText flag={flag} />}
      </div>
      <span className={setting.control.type === 'choice' ? 'value' : 'value mono'}>
        {visible(labelOf(setting.control, value))}
      </span>
      <SourceMark source={source} />
      <div className="actions" data-ordered={setting.ordered}>
        {mover(-1, 'Move up', 'arrow-up')}
        {mover(1, 'Move down', 'arrow-down')}
        <ShowInFile shown={shown} />
        {flag?.kind === 'waiting' ? (
          <IconButton icon="eye" label="Review" aria-describedby={id} onClick={() => showSettings('workspace')} />
        ) : (
          source !== 'policy' && (
            <IconButton
              icon="edit"
              label={written ? 'Edit' : 'Override'}
              aria-describedby={id}
              data-edit
              onClick={() => setEditing(true)}
            />
          )
        )}
        {written && (
          <IconButton
            icon="trash"
            label="Remove"
            aria-describedby={id}
            onClick={(event) => {
              passFocusOn(event);
              act('settings.change', { key, entry, source });
            }}
          />
        )}
      </div>
    </li>
  );
}
