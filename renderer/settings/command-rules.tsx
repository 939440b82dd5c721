import { type ReactNode, useEffect, useRef } from 'react';
import type { ListedRule } from '../../preload/contract/permissions.ts';
import { act } from '../state/bridge.ts';
import { useUi } from '../state/ui.ts';
import { Exact } from '../ui/exact.tsx';
import { useAnswer } from '../ui/use-answer.ts';

/** The command rules in force. The one that the user came for is marked. */
export function CommandRules(): ReactNode {
  const rules = useAnswer('settings.commandRules', undefined).value;
  const wanted = useUi((ui) => ui.rule);
  const section = useRef<HTMLElement>(null);
  useEffect(() => {
    if (rules && wanted)
      (section.current?.querySelector('[aria-current=true]') ?? section.current)?.scrollIntoView({ block: 'center' });
  }, [rules, wanted]);
  useEffect(() => () => useUi.setState(({ tab, rule }) => ({ rule: tab === 'settings' ? rule : null })), []);
  if (!rules) return null;

  const isWanted = ({ key, source }: ListedRule): boolean => key === wanted?.key && source === wanted.source;
  const written = rules.filter(({ source }) => source !== 'default');
  const defaults = (approve: boolean, title: string): ReactNode => {
    const shown = rules.filter((rule) => rule.source === 'default' && rule.approve === approve);
    return (
      <details open={shown.some(isWanted)}>
        <summary>
          {title} <small>{shown.length}</small>
        </summary>
        <ul className="plain chips">
          {shown.map((rule) => (
            <li key={rule.key} aria-current={isWanted(rule)} title={rule.note}>
              <code>{rule.key}</code>
            </li>
          ))}
        </ul>
      </details>
    );
  };
  return (
    <section ref={section} className="stack" aria-label="Command rules">
      <h2>Command rules</h2>
      <p className="muted">
        Set them in <code>chat.tools.terminal.autoApprove</code>: <code>true</code> allows, <code>false</code> asks, and{' '}
        <code>null</code> removes a default rule.
      </p>
      {wanted && !rules.some(isWanted) && (
        <p>
          The rule <code>{wanted.key}</code> is no longer in force.
        </p>
      )}
      <ul className="plain listing">
        {written.map((rule) => (
          <li key={rule.source + rule.key} className="line" aria-current={isWanted(rule)}>
            <div className="grow">
              <code>
                <Exact text={rule.key} />
              </code>
              <p>
                <small>
                  {rule.approve ? 'Allows' : 'Asks'}
                  {rule.line && ', by the whole line'} ·{' '}
                  {rule.source === 'workspace' ? 'This workspace' : 'Your settings'}
                </small>{' '}
                <small className="bad">{rule.note}</small>
              </p>
            </div>
            <button
              type="button"
              className="button"
              onClick={() => act('settings.openRule', { key: rule.key, inWorkspace: rule.source === 'workspace' })}
            >
              Edit
            </button>
          </li>
        ))}
      </ul>
      {defaults(true, 'Default rules that allow, with harmless options and inside the workspace')}
      {defaults(false, 'Default rules that ask')}
    </section>
  );
}
