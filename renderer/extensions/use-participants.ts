import type { Completion, Offer } from '../chat/completion.tsx';
import { bestMatches, type Named } from '../chat/reference-items.ts';
import { setUnsent } from '../chat/unsent.ts';
import { useApp } from '../state/app.ts';
import { useChat } from '../state/chat.ts';

const MAX_SHOWN = 50;

/** What can follow an `@` at the start of the message, and a `/` after a participant's name. */
export function useParticipants(text: string, caret: number): Offer | undefined {
  const participants = useApp(({ extensions }) => extensions.participants);
  const [, name, command] = /^@(\S*)(?: +\/(\S*))?$/.exec(text.slice(0, caret)) ?? [];
  if (name === undefined) return undefined;
  const rest = text.slice(caret).replace(/^\S* ?/, '');
  const item = (key: string, label: string, detail: string): Named & Completion => ({
    name: key,
    keys: [key.toLowerCase()],
    label,
    detail,
    icon: 'mention',
    optional: label === text.trim(),
    choose: (write) => write(`${label} `, rest),
  });
  const all =
    command === undefined
      ? participants.map((each) => item(each.name, `@${each.name}`, each.description))
      : (participants.find((each) => each.name === name)?.commands ?? []).map((each) =>
          item(each.name, `@${name} /${each.name}`, each.description),
        );
  return { label: 'Participants', items: bestMatches(all, command ?? name, MAX_SHOWN) };
}

/** After a message to a sticky participant, puts its name in the box again. A new chat has been given its id by then. */
export function keepSticky(chatId: string, message: string): void {
  const { extensions, unsent } = useApp.getState();
  const owner = chatId || (useChat.getState().id ?? '');
  const sticky = extensions.participants.find(({ name, isSticky }) => isSticky && message.startsWith(`@${name} `));
  if (sticky && !unsent[owner]) setUnsent(owner, `@${sticky.name} `);
}
