import { defineTool, type PreparedCall } from '../tool.ts';

const MAX_SELECTION_LENGTH = 50_000;

function looking(subject: string, read: () => string | Promise<string>): PreparedCall {
  return {
    effects: [{ kind: 'terminal', owner: 'user', subject }],
    label: { action: 'look', subject },
    question: `Read ${subject}?`,
    preview: async () => ({ kind: 'text', text: await read() }),
    run: async () => ({ text: await read() }),
  };
}

export const terminalLastCommand = defineTool({
  name: 'terminal_last_command',
  references: ['read/terminalLastCommand', 'runCommands/terminalLastCommand'],
  description: 'Read the last command that the user ran in their own terminal, with its output.',
  readOnly: true,
  input: {},
  prepare: (_input, { terminals }) =>
    looking('your last terminal command', async () => {
      const terminal = terminals.lastUsed;
      await terminal?.screen.settled();
      if (terminal && !terminal.integrated) return `The user's terminal shows:\n${terminal.screen.visibleText()}`;
      if (!terminal?.command) return 'The user has run no command in a terminal of their own.';
      const { text, end } = terminal.command;
      const state = end ? `Exit code: ${end.exitCode}` : 'It is still running.';
      return [text, terminal.command.output().trimEnd() || '(no output)', state, `Folder: ${terminal.cwd}`].join('\n');
    }),
});

export const terminalSelection = defineTool({
  name: 'terminal_selection',
  references: ['read/terminalSelection', 'runCommands/terminalSelection'],
  description: 'Read the text that the user has selected in a terminal.',
  readOnly: true,
  input: {},
  prepare: (_input, { terminals }) =>
    looking('your terminal selection', () => {
      const { selection } = terminals;
      if (selection.length <= MAX_SELECTION_LENGTH) return selection || 'Nothing is selected in a terminal.';
      return `[Only the end of the selection fits.]\n${selection.slice(-MAX_SELECTION_LENGTH)}`;
    }),
});
