// The two processes of a sandbox: the keeper outside it, and the supervisor in it.
import { argv } from 'node:process';

const [role, reaperScript = '', ...hidden] = argv.slice(2);
if (role === 'keeper') (await import('./keeper.ts')).keep();
else (await import('./supervisor.ts')).supervise(reaperScript, hidden);
