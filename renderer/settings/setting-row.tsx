import { type ReactNode, useId, useState } from 'react';
import type { ShownSetting } from '../../preload/contract/settings-screen.ts';
import { useApp } from '../state/app.ts';
import { act, request } from '../state/bridge.ts';
import { Icon, IconButton } from '../ui/icon.tsx';
import { Problem } from '../ui/problem.tsx';
import { Question } from '../ui/question.tsx';
import { useAttempt } from '../ui/use-attempt.ts';
import { ALLOW_ALL_WARNING } from './banners.tsx';
import { About, SourceMark } from './parts.tsx';
import { useFinder } from './search.ts';
import { ValueControl } from './value-control.tsx';

const ALLOW_ALL = 'chat.tools.global.autoApprove';

/** A setting with one value. A change goes to the file that the value comes from, and else to the user's. */
export function SettingRow({ setting }: { setting: ShownSetting }): ReactNode {
  const { key, title, description, control, values } = setting;
  const id = useId();
  const { problem, attempt } = useAttempt();
  const [warning, setWarning] = useState(false);
  const warned = useApp((app) => app.acknowledged.includes('allowAllWarning'));
  const { value, source = 'default' } = values.find(({ flag }) => !flag) ?? {};
  const choices = control.type === 'choice' ? control.choices.map(({ label }) => label) : [];
  if (!useFinder()(title, key, description, ...choices)) return null;

  const change = (next: unknown): void =>
    attempt(() => request('settings.change', { key, source: source === 'workspace' ? source : 'user', value: next }));
  const reset = (): void => {
    change(undefined);
    document.getElementById(id)?.focus();
  };
  return (
    <li className="line setting" data-found>
      <div className="grow">
        <div className="line">
          <label htmlFor={id} title={key}>
            {title}
          </label>
          {source !== 'default' && <SourceMark source={source} />}
          {(source === 'user' || source === 'workspace') && (
            <IconButton icon="discard" label={`Reset ${title}`} onClick={reset} />
          )}
        </div>
        <About id={`${id}about`} text={description} />
        {key === ALLOW_ALL && value === true && (
          <p className="line about bad">
            <Icon name="warning" /> Every chat runs everything unasked.
          </p>
        )}
        {values.some(({ flag }) => flag?.kind === 'waiting') && (
          <p className="about amber">This folder wants another value, which waits under Workspace.</p>
        )}
        <Problem text={problem} />
      </div>
      <ValueControl
        {...{ id, control, value }}
        aria-describedby={`${id}about`}
        disabled={source === 'policy'}
        onChange={(next) => (key === ALLOW_ALL && next === true && !warned ? setWarning(true) : change(next))}
      />
      {warning && (
        <Question
          title="Allow everything in every chat?"
          action="Allow all"
          finalFocus
          onClose={() => setWarning(false)}
          onYes={() => {
            act('app.acknowledge', 'allowAllWarning');
            change(true);
          }}
        >
          {ALLOW_ALL_WARNING}
        </Question>
      )}
    </li>
  );
}
