import { z } from 'zod';
import { defineTool } from '../tool.ts';
import { followFor, report, terminalId } from './terminal-report.ts';

const REPLY = { timeoutMs: 30_000, silenceMs: 3000 };

export const sendToTerminal = defineTool({
  name: 'send_to_terminal',
  // Typing into a program can do whatever a command can, so a restriction on commands holds here too.
  references: ['execute/sendToTerminal', 'execute/runInTerminal'],
  description: 'Type into a running command, and return what it prints. Never type a password: the user does that.',
  readOnly: false,
  input: {
    id: terminalId,
    command: z.string().max(4000).describe('The text to type'),
    enter: z.boolean().optional().describe('Press Enter after it. Default: true'),
  },
  prepare: ({ id, command: text, enter = true }, { shell }) => {
    const job = shell.jobs.find(id);
    const { terminal, command } = job;
    const ensureRunning = (): void => {
      if (command.end)
        throw new Error(
          `Nothing is running in terminal ${id}, so nothing was typed. Use run_in_terminal for a new command.`,
        );
    };
    ensureRunning();
    const keys = enter ? `${text.replace(/\r?\n$/, '')}\r` : text;
    return {
      effects: [{ kind: 'input', terminal: id, program: command.text, text: keys }],
      label: { action: 'type', subject: text },
      question: enter ? 'Type this into the running command, and press Enter?' : 'Type this into the running command?',
      preview: () => ({ kind: 'text', text }),
      run: async (run) => {
        if ((await terminal.wantedInput()) === 'secret')
          throw new Error('The command asks for a password. Only the user can type that, in the terminal.');
        ensureRunning();
        terminal.process.discardUnreadInput();
        terminal.input(keys);
        const pause = await followFor(run, shell, job, REPLY);
        if (pause === 'stopped') shell.stop(job);
        return report(shell, job, pause);
      },
    };
  },
});
