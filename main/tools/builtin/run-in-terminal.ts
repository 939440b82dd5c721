import { z } from 'zod';
import { defineTool, type ToolResult } from '../tool.ts';
import { followFor, report } from './terminal-report.ts';

const MAX_COMMAND_LENGTH = 2_000_000;
const DEFAULT_TIMEOUT_MS = 600_000;
/** Long enough to see a server fail as it starts. */
const BACKGROUND = { timeoutMs: 2000, silenceMs: 700 };

export const runInTerminal = defineTool({
  name: 'run_in_terminal',
  references: ['execute/runInTerminal', 'runCommands/runInTerminal'],
  description:
    "Run a command in this chat's shell, whose folder and variables carry over between calls. Returns the output and exit code.",
  readOnly: false,
  input: {
    command: z
      .string()
      .max(MAX_COMMAND_LENGTH)
      .refine((text) => text.trim() && !text.includes('\0'), 'It must not be empty or hold a NUL character'),
    explanation: z.string().optional().describe('One sentence for the user'),
    goal: z.string().optional(),
    isBackground: z
      .boolean()
      .optional()
      .describe('For servers and watchers: use a terminal of its own and return its id at once'),
    timeout: z
      .number()
      .min(0)
      .optional()
      .describe('Milliseconds to wait, after which the command keeps running. 0 for no limit'),
    outsideSandbox: z
      .boolean()
      .optional()
      .describe('Only after the sandbox blocked it: ask the user to run it outside'),
  },
  prepare: (
    { command: commandLine, explanation, goal, isBackground = false, timeout, outsideSandbox: outside },
    { shell: chatShell, settings },
  ) => {
    const { cwd, shell } = chatShell;
    return {
      effects: [{ kind: 'run', commandLine, shell: shell.dialect.kind, cwd, background: isBackground, outside }],
      label: { action: 'run', subject: commandLine },
      question: isBackground ? 'Run this command in the background?' : 'Run this command?',
      explanation: explanation ?? goal,
      preview: () => ({ kind: 'command', commandLine, shell: shell.name, cwd }),
      run: async function attempt(run, isRetry = false): Promise<ToolResult> {
        const { job, notes } = await chatShell.start(
          commandLine,
          { callId: run.callId, cwd, background: isBackground, contained: run.runs === 'inside' },
          run,
        );
        const { terminal } = job;
        run.onProgress({ terminalId: terminal.id, output: '', detachable: true });
        const inForce = settings();
        const timeoutMs =
          (inForce['chat.tools.terminal.enforceTimeoutFromModel'].value ? timeout : undefined) ?? DEFAULT_TIMEOUT_MS;
        const limits = {
          timeoutMs: timeoutMs || Infinity,
          silenceMs: inForce['chat.tools.terminal.idleSilenceTimeoutMs'].value || Infinity,
        };
        const pause = await followFor(run, chatShell, job, isBackground ? BACKGROUND : limits);
        if (pause === 'ended' && job.command.end?.neverStarted && !isRetry) return attempt(run, true);
        if (pause === 'stopped') chatShell.stop(job);
        else if (isBackground || pause !== 'ended') chatShell.jobs.keep(job);

        if (run.runs === 'outside') await chatShell.sandbox.ranOutside();

        const result = await report(chatShell, job, pause);
        // Its file is masked with this result, and never again.
        if (pause === 'stopped') job.command.releaseFile();
        const lines = [
          ...notes,
          result.text,
          isBackground && pause === 'ended' && `Terminal id: ${job.id}`,
          !isBackground && terminal.folder !== cwd && `The shell is now in ${terminal.folder}`,
        ];
        return { ...result, text: lines.filter((line) => typeof line === 'string').join('\n') };
      },
    };
  },
});
