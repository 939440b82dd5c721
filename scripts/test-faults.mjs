import path from 'node:path';
import { main, root, run } from './setup/run.mjs';

await main(async () => {
  const test = [process.execPath, path.join(root, 'scripts/test.mjs')];
  const env = { KILLS: '200', WINDOW_KILLS: '5', DAMAGES: '500', ...process.env };
  const unit = await run([...test, 'unit', 'main/chat/faults.test.ts', 'main/chat/damage'], { env });
  return (await run([...test, 'e2e', 'faults.spec.ts'], { env })) || unit;
});
