import { COMPACT, compactionWish } from '../../preload/contract/context.ts';
import type { CustomizationsView } from '../../preload/contract/tools.ts';
import type { Wanted } from '../servers/composer-dialogs.tsx';
import { useApp } from '../state/app.ts';
import type { Completion, Offer } from './completion.tsx';
import { bestMatches, type Named } from './reference-items.ts';

type PromptFile = CustomizationsView['prompts'][number];

const MAX_SHOWN = 50;
const ONLY_INPUTS = /^\/\S+(?: +[^\s=]+=(?:"(?:[^"\\]|\\.)*"|[^\s"]+))* *$/;

/** The inputs that are still to give, while the message holds nothing but inputs. */
function missingInputs({ inputs }: PromptFile, text: string, caret: number): Offer | undefined {
  if (!/^"? *$/.test(text.slice(caret)) || !ONLY_INPUTS.test(text)) return undefined;
  const items = inputs
    .filter(({ name }) => !text.includes(` ${name}=`))
    .map(({ name, placeholder }): Completion => ({
      label: `${name}=""`,
      detail: placeholder,
      icon: 'symbol-variable',
      optional: true,
      choose: (write) => write(`${text.trimEnd()} ${name}="`, '"'),
    }));
  return { label: 'Inputs', items };
}

function hintOf({ hint, description, inputs }: PromptFile): string {
  const written = inputs.map(({ name, placeholder }) => `${name}="${placeholder || '…'}"`);
  return [hint || description, written.join(' '), inputs.length > 1 && 'Tab adds the next'].filter(Boolean).join(' · ');
}

/** What can follow a `/` at the start of the message, and how to go on after a prompt file's name. */
export function usePrompts(
  text: string,
  caret: number,
  onServerPrompt: (wanted: Wanted) => void,
): { offer?: Offer; hint?: string } {
  const files = useApp((app) => app.customizations.prompts);
  const servers = useApp((app) => app.servers.list);
  const typed = /^\/(\S*)$/.exec(text.slice(0, caret))?.[1];
  if (typed === undefined) {
    if (compactionWish(text) !== undefined) return { hint: `${COMPACT.description} · ${COMPACT.hint}` };
    const prompt = files.find(({ name }) => text.startsWith(`/${name} `));
    return prompt ? { offer: missingInputs(prompt, text, caret), hint: hintOf(prompt) } : {};
  }

  const rest = text.slice(caret).replace(/^\S* ?/, '');
  const named = (name: string): Named & { label: string } => ({ name, keys: [name.toLowerCase()], label: `/${name}` });
  const all: (Named & Completion)[] = [
    ...files.map(({ name, description, hint, inputs: [first] }): Named & Completion => ({
      ...named(name),
      detail: [description, hint].filter(Boolean).join(' · '),
      icon: 'note',
      optional: name === typed,
      choose: (write) => (first && !rest ? write(`/${name} ${first.name}="`, '"') : write(`/${name} `, rest)),
    })),
    ...servers.flatMap((server) =>
      server.prompts.map((prompt): Named & Completion => ({
        ...named(`${server.name}.${prompt.name}`),
        detail: prompt.description,
        icon: 'plug',
        choose: (write) => {
          write('', text.slice(caret));
          onServerPrompt({ server, prompt });
        },
      })),
    ),
    {
      ...named(COMPACT.name),
      detail: `${COMPACT.description} · ${COMPACT.hint}`,
      icon: 'fold',
      optional: COMPACT.name === typed,
      choose: (write) => write(`/${COMPACT.name} `, rest),
    },
  ];
  return { offer: { label: 'Prompts', items: bestMatches(all, typed, MAX_SHOWN) } };
}
