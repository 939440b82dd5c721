import { type ReactNode, useRef, useState } from 'react';
import type { Offer } from '../../preload/contract/permissions.ts';
import { counted } from '../../preload/contract/text.ts';
import { ApprovalText } from '../settings/approval-text.tsx';
import { useApp } from '../state/app.ts';
import { request } from '../state/bridge.ts';
import { report } from '../state/ui.ts';
import { Problem } from '../ui/problem.tsx';
import { usePolled } from '../ui/use-polled.ts';

export function Proposals(): ReactNode {
  const [settled, setSettled] = useState({ count: 0, news: '' });
  const status = useRef<HTMLParagraphElement>(null);
  const rules = useApp((app) => `${app.settings.revision} ${app.grantsRevision} ${app.workspace}`);
  const cause = [rules, settled.count];
  const { value: proposals = [], error } = usePolled('activity.proposals', undefined, { cause, everyMs: 30_000 });
  const settle = async (offer: Offer, take: boolean): Promise<void> => {
    const news = await request('activity.settle', { offer, take }).then(
      () => (take ? 'Saved. You can revoke it among your approvals.' : 'Dismissed. It will not be proposed again.'),
      report,
    );
    setSettled(({ count }) => ({ count: count + 1, news: news ?? '' }));
  };
  if (proposals.length === 0 && settled.count === 0) return <Problem text={error} />;
  return (
    <section className="stack" aria-label="Proposed rules">
      <h2>You keep allowing these</h2>
      <ul className="plain listing">
        {proposals.map(({ offer, count }, index) => (
          <li key={JSON.stringify(offer)} className="line wrap">
            <div className="grow" id={`proposal-${index}`}>
              <p>
                <ApprovalText {...offer} />
              </p>
              <small>It would have saved you {counted(count, 'answer')} lately.</small>
            </div>
            {[true, false].map((take) => (
              <button
                key={String(take)}
                type="button"
                className="button"
                aria-describedby={`proposal-${index}`}
                onClick={({ detail }) => {
                  // The second click of a double click could land on the next proposal.
                  if (detail > 1) return;
                  status.current?.focus();
                  void settle(offer, take);
                }}
              >
                {take ? 'Allow for this workspace' : 'Dismiss'}
              </button>
            ))}
          </li>
        ))}
      </ul>
      <p ref={status} tabIndex={-1} aria-live="polite" className="muted activity-news">
        {settled.news}
      </p>
    </section>
  );
}
