import { defineTool } from '../tool.ts';
import { report, terminalId } from './terminal-report.ts';

export const killTerminal = defineTool({
  name: 'kill_terminal',
  references: ['execute/killTerminal'],
  description: 'Stop a terminal of this chat and everything that runs in it.',
  readOnly: false,
  input: { id: terminalId },
  prepare: ({ id }, { shell }) => {
    const job = shell.jobs.find(id);
    const { terminal, command } = job;
    return {
      effects: [{ kind: 'terminal', owner: 'chat', subject: command.text }],
      label: { action: 'kill', subject: command.text },
      question: 'Stop this command?',
      preview: () => ({ kind: 'text', text: command.text }),
      run: async () => {
        const movedOn = terminal.command !== command;
        if (!movedOn) await terminal.kill();
        const result = await report(shell, job, 'ended');
        const note = '[This command had ended and its terminal has run another since, so nothing was stopped.]';
        return movedOn ? { ...result, text: `${note}\n${result.text}` } : result;
      },
    };
  },
});
