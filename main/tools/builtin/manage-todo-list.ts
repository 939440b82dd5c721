import { z } from 'zod';
import { todo } from '../../../preload/contract/todos.ts';
import { describeProgress } from '../../../preload/contract/words.ts';
import { defineTool } from '../tool.ts';

const MAX_ITEMS = 100;
const subject = 'the to-do list';

export const manageTodoList = defineTool({
  name: 'manage_todo_list',
  references: ['todo', 'todos'],
  description: 'Show the user a checklist for a task of many steps. Send the whole list each time a status changes.',
  readOnly: true,
  input: { todoList: z.array(todo).refine(({ length }) => length <= MAX_ITEMS, `At most ${MAX_ITEMS} items`) },
  prepare: ({ todoList: todos }) => ({
    effects: [{ kind: 'chat', subject }],
    label: { action: 'plan', subject },
    question: 'Update the to-do list?',
    preview: () => ({ kind: 'text', text: todos.map(({ title, status }) => `${title} (${status})`).join('\n') }),
    run: async () => ({ text: `To-do list: ${describeProgress(todos)}.`, summary: { todos } }),
  }),
});
