import type { Backend } from './backend.ts';
import type { HandlersOf } from './handlers.ts';

export function sandboxHandlers(
  { sandboxes, chats }: Pick<Backend, 'sandboxes' | 'chats'>,
  view: { workspace: string | null },
): HandlersOf<'sandbox.obstacle' | 'sandbox.choose'> {
  return {
    'sandbox.obstacle': () => sandboxes.obstacle(view.workspace),
    'sandbox.choose': async (on) => {
      const root = view.workspace;
      const obstacle = on && (await sandboxes.obstacle(root));
      if (obstacle) throw new Error(obstacle);
      if (root === null) return;
      const saved = sandboxes.choose(root, on);
      const waiting = on === null ? [] : chats.list(root).filter(({ state }) => state === 'waiting');
      for (const { id } of waiting) chats.get(id).live.reconsider();
      await saved;
    },
  };
}
