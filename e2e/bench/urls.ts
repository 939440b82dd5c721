import { decide } from '../../main/approvals/decide.ts';
import { offersFor } from '../../main/approvals/offers.ts';
import { resolveSettings } from '../../main/settings/resolve.ts';
import { median, print } from './measure.ts';

const NONE = { assignments: [], problems: [] };

export async function urls() {
  const facts = [{ kind: 'fetch', step: 'request', subject: 'https://docs.example.org/guide/start' } as const];
  const call = { toolNames: [], facts };
  for (const count of [10, 1000]) {
    const assignments = Array.from({ length: count }, (_, index) => ({
      key: 'chat.tools.urls.autoApprove',
      entry: `https://*.site${index}.example/docs/*`,
      value: true,
    }));
    const settings = resolveSettings({ user: { ...NONE, assignments }, workspace: NONE, policy: NONE }, []);
    const rules = { settings, level: 'ask', approvals: [] } as const;
    const times = Array.from({ length: 21 }, () => {
      const start = performance.now();
      decide(call, rules);
      offersFor(call, rules, ['chat', 'workspace', 'always']);
      return performance.now() - start;
    });
    print(`Verdict and menu for a URL, ${count} rules`, median(times), 'ms');
  }
}
