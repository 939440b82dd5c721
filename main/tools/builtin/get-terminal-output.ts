import { z } from 'zod';
import { defineTool } from '../tool.ts';
import { followFor, report, terminalId } from './terminal-report.ts';

const PATTERN_TIMEOUT_MS = 60_000;

export const getTerminalOutput = defineTool({
  name: 'get_terminal_output',
  references: ['execute/getTerminalOutput', 'runCommands/getTerminalOutput'],
  description: 'Read what a command has printed since you last looked. It can wait for a pattern or for the end.',
  readOnly: true,
  input: {
    id: terminalId,
    pattern: z.string().max(1000).optional().describe('Wait until the new output matches this regular expression'),
    timeout: z.number().min(0).optional().describe('Milliseconds to wait for the pattern, or without one for the end'),
  },
  prepare: ({ id, pattern, timeout }, { shell }) => {
    const job = shell.jobs.find(id);
    const { command } = job;
    const until = pattern ? new RegExp(pattern, 'm') : undefined;
    return {
      effects: [{ kind: 'terminal', owner: 'chat', subject: command.text }],
      label: { action: 'watch', subject: command.text },
      question: 'Read the output of this command?',
      preview: () => ({ kind: 'text', text: command.text }),
      run: async (run) => {
        const timeoutMs = timeout ?? (until ? PATTERN_TIMEOUT_MS : 0);
        const pause = await followFor(run, shell, job, { until, timeoutMs, silenceMs: Infinity });
        // The command goes on, so its output stays unread and its file must not be masked yet.
        run.signal.throwIfAborted();
        return report(shell, job, pause);
      },
    };
  },
});
