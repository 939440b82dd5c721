import { type ReactNode, useRef } from 'react';
import type { GrantGroup } from '../../preload/contract/settings-screen.ts';
import { counted } from '../../preload/contract/text.ts';
import { act } from '../state/bridge.ts';
import { useUi } from '../state/ui.ts';
import { Problem } from '../ui/problem.tsx';
import { Question } from '../ui/question.tsx';
import { GrantRows, GrantText, scopeTitle, useGrants } from './grants.tsx';
import { Singles, useGroup } from './group.tsx';
import { Section } from './parts.tsx';

export function ApprovalsPage(): ReactNode {
  const { value: groups, error } = useGrants();
  const resetting = useUi((ui) => ui.settingsSpot === 'reset');
  const opener = useRef<HTMLButtonElement>(null);
  const reset = (
    <button ref={opener} type="button" className="button" onClick={() => useUi.setState({ settingsSpot: 'reset' })}>
      Reset Tool Confirmations
    </button>
  );
  return (
    <>
      <Singles
        of={useGroup('levels')}
        title="Level"
        about="Each chat has its own, under its message box. With Ask first, rules and saved approvals decide."
      />
      <Section
        title="Saved approvals"
        about="All that you have allowed or trusted for more than one call."
        keywords="reset tool confirmations revoke trust"
        action={reset}
      >
        <Problem text={error} />
        {groups?.length === 0 && <p className="vacant">None yet. The menu beside Allow saves one.</p>}
        {groups?.map((group) => (
          <div key={group.scope + group.owner} className="stack part scope">
            <h3>{scopeTitle(group)}</h3>
            <GrantRows grants={group.grants} />
          </div>
        ))}
      </Section>
      {resetting && groups && <ResetQuestion groups={groups} finalFocus={opener} />}
    </>
  );
}

function ResetQuestion({
  groups,
  finalFocus,
}: {
  groups: GrantGroup[];
  finalFocus: { current: HTMLElement | null };
}): ReactNode {
  const all = groups.flatMap(({ grants }) => grants);
  const list = all.length > 0 && (
    // oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex -- It scrolls.
    <section className="stack reset-list" aria-label="What will go" tabIndex={0}>
      {groups.map((group) => (
        <div key={group.scope + group.owner}>
          <h3>{scopeTitle(group)}</h3>
          <ul>
            {group.grants.map((grant, index) => (
              <li key={index}>
                <GrantText grant={grant} />
              </li>
            ))}
          </ul>
        </div>
      ))}
    </section>
  );
  return (
    <Question
      title="Reset tool confirmations?"
      action="Reset"
      details={list}
      finalFocus={finalFocus}
      onYes={() => act('grants.revoke', all)}
      onClose={() => useUi.setState({ settingsSpot: null })}
    >
      {all.length > 0 ? `This revokes ${counted(all.length, 'approval')}, and Belay asks again.` : 'Nothing is saved.'}{' '}
      The rules in your own settings stay, and so does Allow all where it is on.
    </Question>
  );
}
