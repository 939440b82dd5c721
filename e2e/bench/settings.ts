import { listSettings } from '../../main/approvals/settings-list.ts';
import { moveProperty } from '../../main/settings/jsonc-order.ts';
import { resolveSettings } from '../../main/settings/resolve.ts';
import { median, print } from './measure.ts';

const NONE = { assignments: [], problems: [] };

function time(label: string, job: () => unknown) {
  const times = Array.from({ length: 7 }, () => {
    const start = performance.now();
    job();
    return performance.now() - start;
  });
  print(label, median(times), 'ms');
}

export async function settings() {
  for (const count of [20, 500, 5000]) {
    const numbers = Array.from({ length: count }, (_, index) => index);
    const assignments = numbers.flatMap((index) =>
      [
        ['chat.tools.terminal.autoApprove', `tool${index} run`],
        ['chat.tools.urls.autoApprove', `https://*.site${index}.example/docs/*`],
        ['chat.tools.edits.autoApprove', `folder${index}/**/*.ts`],
      ].map(([key = '', entry]) => ({ key, entry, value: index % 4 > 0 })),
    );
    const layers = { user: { ...NONE, assignments }, workspace: NONE, policy: NONE };
    time(`List the settings, ${count} rules of each kind`, () => listSettings(layers, resolveSettings(layers, [])));
    const text = `{ "rules": {\n${numbers.map((index) => `  "rule${index}": true, // why\n`).join('')}} }`;
    time(`Move one of ${count} rules`, () => moveProperty(text, ['rules', 'rule1'], 1));
  }
}
