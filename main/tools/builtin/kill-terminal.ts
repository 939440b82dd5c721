import { defineTool } from '../tool.ts';
import { commandOf, report, terminalId } from './terminal-report.ts';

export const killTerminal = defineTool({
  name: 'kill_terminal',
  references: ['execute/killTerminal'],
  description: 'Stop a terminal of this chat and everything that runs in it.',
  readOnly: false,
  input: { id: terminalId },
  prepare: ({ id }, { shell }) => {
    const terminal = shell.find(id);
    const command = commandOf(terminal);
    return {
      effects: [{ kind: 'terminal', owner: 'chat', subject: command.text }],
      label: { action: 'kill', subject: command.text },
      question: 'Stop this command?',
      preview: () => ({ kind: 'text', text: command.text }),
      run: async () => {
        await terminal.kill();
        return report(terminal, command, 'ended');
      },
    };
  },
});
