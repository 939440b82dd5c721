import { applyImport } from '../../main/chat/import/apply.ts';
import { type Destination, planImport } from '../../main/chat/import/plan.ts';
import { SettingsFiles } from '../../main/settings/settings-files.ts';
import { openStore } from '../../main/settings/store.ts';
import { CONFIG, writeIn } from '../support/other-apps.ts';
import { createScratch } from '../support/scratch.ts';
import { print } from './measure.ts';

const RULES = 'chat.tools.terminal.autoApprove';

export async function importing() {
  for (const count of [10, 100, 1000]) {
    const scratch = createScratch();
    const { userData, home, base } = scratch;
    const table = (size: number, entry: (index: number) => [string, string | boolean | object]) =>
      Object.fromEntries(Array.from({ length: size }, (_, index) => entry(index)));
    scratch.configure(undefined, { [RULES]: { mine: true } });
    writeIn(scratch, `${CONFIG.linux}/Code/User`, {
      'settings.json': JSON.stringify({ [RULES]: table(count, (index) => [`make t${index}`, true]) }),
      'mcp.json': JSON.stringify({ servers: table(count / 10, (index) => [`s${index}`, { command: 'none' }]) }),
      ...(table(count / 10, (index) => [`prompts/p${index}.prompt.md`, 'Review it.']) as Record<string, string>),
    });
    const store = openStore(`${base}/state.json`, async () => {});
    const settingsFiles = new SettingsFiles({ userData, policyFile: `${base}/policy.json` }, store);
    // No server here has a token, for which alone `servers` is needed.
    const destination = { userData, settingsFiles } as Destination;
    const computer = { home, platform: 'linux', variables: {} } as const;
    const start = performance.now();
    const ids = (await planImport(destination, computer)).flatMap(({ items }) => items.map(({ id }) => id));
    const planned = performance.now();
    const { imported } = await applyImport(destination, computer, ids);
    print(`Preview of ${ids.length} items`, planned - start, 'ms');
    print(`Import of ${imported} items`, performance.now() - planned, 'ms');
    scratch.remove();
  }
}
