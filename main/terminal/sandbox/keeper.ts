import { type ChildProcess, spawn } from 'node:child_process';
import { rmSync } from 'node:fs';
import { SandboxManager } from '@anthropic-ai/sandbox-runtime';
import { messageOf } from '../../../preload/contract/errors.ts';
import { posixQuote } from '../shells.ts';
import { releaseFolders } from './held-folders.ts';
import type { HostRequest, Plan, ToKeeper } from './protocol.ts';

/** The library lets every sandbox write here. */
const SHARED_FOLDER = '/tmp/claude';

const literal = (path: string): { path: string; literal: true } => ({ path, literal: true });

async function contain(plan: Plan, ask: (wanted: Omit<HostRequest, 'ticket'>) => Promise<boolean>): Promise<string> {
  const { bwrap, socat, rg } = plan.programs;
  await SandboxManager.initialize(
    {
      // With empty lists, Belay's gate decides on every host.
      network: { allowedDomains: [], deniedDomains: [] },
      filesystem: {
        allowWrite: plan.writable.map(literal),
        denyWrite: [...plan.readOnly, SHARED_FOLDER].map(literal),
        denyRead: [...plan.hidden.map(literal), ...plan.hiddenPatterns],
        allowRead: plan.readable.map(literal),
      },
      bwrapPath: bwrap,
      socatPath: socat,
      ripgrep: { command: rg },
    },
    ask,
  );
  // Without its system call filter the library only warns, and leaves the user's sockets open.
  const [warning] = SandboxManager.checkDependencies().warnings;
  if (warning) throw new Error(warning);
  return SandboxManager.wrapWithSandbox(`exec ${plan.supervisor.map(posixQuote).join(' ')}`);
}

/**
 * Holds one sandbox and its proxy. The library keeps its state in globals and follows the current folder, so it gets a
 * process and a folder of its own. The standard streams pass straight to the supervisor.
 */
export function keep(): void {
  const folder = process.cwd();
  const verdicts = new Map<number, (allowed: boolean) => void>();
  let sandbox: ChildProcess | undefined;
  let held: string[] = [];
  let [tickets, ending] = [0, false];

  const end = async (orphaned: boolean): Promise<void> => {
    sandbox?.kill('SIGKILL');
    if (orphaned) releaseFolders(held.splice(0));
    if (ending) return;
    ending = true;
    await SandboxManager.reset();
    rmSync(folder, { recursive: true, force: true });
    process.exit();
  };
  const ask = ({ host, port }: Omit<HostRequest, 'ticket'>): Promise<boolean> =>
    new Promise((resolve) => {
      verdicts.set(++tickets, resolve);
      process.send?.({ ticket: tickets, host, port } satisfies HostRequest);
    });
  const start = async (plan: Plan): Promise<void> => {
    held = plan.held;
    try {
      const line = await contain(plan, ask);
      if (ending) return;
      sandbox = spawn('/bin/sh', ['-c', `exec ${line}`], { cwd: '/', env: plan.env, stdio: 'inherit' });
      sandbox.on('exit', () => void end(false));
    } catch (error) {
      console.error(messageOf(error));
      await end(false);
    }
  };

  // Belay is gone, and cannot clean up.
  for (const event of ['disconnect', 'SIGHUP', 'SIGTERM']) process.on(event, () => void end(true));
  process.on('message', (message: ToKeeper) => {
    if (message.type === 'start') return void start(message.plan);
    if (message.type === 'end') return void end(false);
    verdicts.get(message.ticket)?.(message.allowed);
    verdicts.delete(message.ticket);
  });
}
