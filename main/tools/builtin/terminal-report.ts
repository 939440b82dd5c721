import { z } from 'zod';
import type { CallSummary } from '../../../preload/contract/chat.ts';
import type { ChatShell } from '../../terminal/chat-shell.ts';
import type { Job } from '../../terminal/jobs.ts';
import type { Aftermath } from '../../terminal/sandbox/chat-sandbox.ts';
import type { HostAsker } from '../../terminal/sandbox/hosts.ts';
import { follow, type Patience, type Pause } from '../../terminal/waiting.ts';
import type { AllowedRun, ToolResult } from '../tool.ts';

export const terminalId = z.string().describe('The terminal id');

const TAIL_LINES = 6;
const TAIL_LENGTH = 800;

const stillRunning: Record<Exclude<Pause, 'ended' | 'stopped'>, { note: string; text: string }> = {
  background: { note: 'sent to the background', text: 'The user sent the command to the background.' },
  timeout: { note: 'still running', text: 'The command is still running.' },
  silent: { note: 'still running', text: 'The command is still running, and has gone quiet.' },
  matched: { note: 'still running', text: 'The pattern has appeared, and the command is still running.' },
  input: { note: 'waiting for input', text: 'The command is waiting for input, which you or the user can type.' },
  secret: { note: 'waiting for a password', text: 'The command asks for a password, which only the user can type.' },
  'full-screen': {
    note: 'full-screen program',
    text: 'A full-screen program has taken over, and is waiting for input.',
  },
};

function describeEnd({ command: { end }, terminal }: Job): string {
  if (end?.neverStarted) return 'The shell did not get to this command, so it did not run.';
  const code = end?.exitCode === undefined ? '' : `Exit code: ${end.exitCode}`;
  if (end?.shellEnded)
    return `${code || 'The terminal was closed'}. The shell has ended; the next command gets a new one.`;
  return (
    code ||
    `${terminal.shell.name} has no shell integration, so the end was guessed from its prompt and there is no exit code.`
  );
}

const trimmed = (output: string): string => output.replace(/^\s*\n/, '').trimEnd();

/** npm says this after a workspace's script has failed, at a length that would push the reason out of the row. */
const NPM_TRAILER = /\nnpm (error|ERR!) Lifecycle script .*(\nnpm .*)*$/;

function summaryOf({ terminal, command }: Job, output: string, note: string | undefined): CallSummary {
  return {
    note: note ?? (terminal.integrated ? undefined : `no exit code: ${terminal.shell.name} has no shell integration`),
    exitCode: command.end?.exitCode,
    durationMs: command.end && command.durationMs,
    terminalId: terminal.id,
    tail: output
      .slice(-4 * TAIL_LENGTH)
      .replace(NPM_TRAILER, '')
      .slice(-TAIL_LENGTH)
      .split('\n')
      .slice(-TAIL_LINES)
      .join('\n')
      .toWellFormed(),
  };
}

const WAY_OUT =
  '[Write to the workspace or $TMPDIR. If the task needs more, run the command with outsideSandbox, which asks the user.]';

function notesOf({ blocked, created, ports }: Aftermath): string[] {
  return [
    ...blocked.map((what) => `The sandbox blocked ${what}`),
    ...(created.length > 0
      ? [`New protected files, which can make code run or steer an agent: ${created.join(', ')}`]
      : []),
    ...ports.map(({ port, shared }) =>
      shared
        ? `Port ${port} is open at localhost:${port}, also outside the sandbox`
        : `Port ${port} is open only in the sandbox: outside, it is taken or reserved`,
    ),
  ];
}

/** A command's new output and its state, for the model and for its row. */
export async function report({ sandbox }: ChatShell, job: Job, pause: Pause): Promise<ToolResult> {
  const { terminal, command } = job;
  const { text, file, fileProblem } = command.read();
  const onScreen = command.fullScreen && !command.end;
  if (onScreen) await terminal.screen.settled();
  const output = trimmed(onScreen ? `${text}\n${terminal.screen.visibleText()}` : terminal.process.tidy(text));
  const lines = [output || (pause === 'ended' ? '(no output)' : '(no new output)')];
  if (file) lines.push(`[The whole output is in ${file}. Use read_file or grep_search on it.]`);
  if (fileProblem) lines.push(`[The rest could not all be saved: ${fileProblem}.]`);

  const aftermath = terminal.sandbox && (await sandbox.aftermath(output, command.end ? undefined : terminal.sandbox));
  const notes = aftermath ? notesOf(aftermath) : [];
  lines.push(...notes.map((note) => `[${note}.]`), ...(aftermath?.blocked.length ? [WAY_OUT] : []));

  const running = pause === 'ended' || pause === 'stopped' ? undefined : stillRunning[pause];
  if (running) lines.push(`${running.text} Terminal id: ${job.id}`);
  else if (pause === 'stopped') lines.push('Interrupted: the user stopped the turn while this call was running.');
  else lines.push(describeEnd(job));
  return {
    status: pause === 'stopped' ? 'interrupted' : 'ok',
    text: lines.join('\n'),
    output,
    outputFile: file,
    summary: {
      ...summaryOf(job, output, running?.note),
      running: running && true,
      sandboxNotes: notes.length > 0 ? notes : undefined,
    },
  };
}

/** All of a command that has ended after its call, for its row. What the model has not read stays unread. */
export function reportEnd(job: Job): ToolResult {
  const { text, file } = job.command.whole();
  const output = trimmed(job.terminal.process.tidy(text));
  const closed = job.command.end?.shellEnded && job.command.end.exitCode === undefined;
  return {
    text: '',
    output,
    outputFile: file,
    summary: summaryOf(job, output, closed ? 'terminal closed' : undefined),
  };
}

export function followFor(
  run: AllowedRun,
  { sandbox }: ChatShell,
  { terminal, command }: Job,
  limits: Pick<Patience, 'timeoutMs' | 'silenceMs' | 'until'>,
): Promise<Pause> {
  const wait = (): Promise<Pause> =>
    follow(terminal, command, {
      ...run,
      ...limits,
      onProgress: (progress) => run.onProgress({ ...progress, detachable: true }),
    });
  const ask: HostAsker = async (subject) => {
    const { refused, instead } = await run.permit({
      effects: [{ kind: 'connect', subject }],
      question: 'Let the sandboxed command connect to this host?',
      preview: () => ({ kind: 'text', text: subject }),
    });
    return refused.length > 0 ? { instead } : undefined;
  };
  return terminal.sandbox ? sandbox.hosts.attend(ask, command.ended, wait) : wait();
}
