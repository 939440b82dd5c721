import { z } from 'zod';
import { defineTool } from '../tool.ts';

const MAX_ANSWER = 50_000;

export const runSubagent = defineTool({
  name: 'runSubagent',
  references: ['agent/runSubagent'],
  description:
    'Hand a long search or a separate task to an agent with your tools. It sees only the prompt, and you get only its last message.',
  // Its calls may change things, so it must run alone.
  readOnly: false,
  input: { prompt: z.string().trim().min(1), description: z.string().optional().describe('A few words') },
  prepare: ({ prompt, description }) => {
    const subject = (description?.trim() || prompt).replace(/\s+/g, ' ').slice(0, 100).toWellFormed();
    return {
      effects: [{ kind: 'chat', subject }],
      label: { action: 'delegate', subject },
      question: 'Start a subagent?',
      preview: () => ({ kind: 'text', text: prompt }),
      cutAt: MAX_ANSWER,
      run: ({ delegate }) => delegate(prompt),
    };
  },
});
