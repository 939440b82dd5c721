import type { ReactNode } from 'react';
import type { ProviderDraft } from '../../preload/contract/models.ts';
import { counted } from '../../preload/contract/text.ts';
import { useAnswer } from '../ui/use-answer.ts';

/** Below this, the definitions of the built-in tools leave little room for a chat. */
const SMALL_CONTEXT = 16_000;

/** What a server says of a model that the user has ticked. */
export function Traits({ draft, model }: { draft: ProviderDraft; model: string }): ReactNode {
  const { contextSize, callsTools } = useAnswer('models.describe', { draft, model }).value ?? {};
  const isSmall = contextSize !== undefined && contextSize < SMALL_CONTEXT;
  const facts = [
    callsTools === false && 'Cannot call tools',
    contextSize && `${isSmall ? 'Holds only' : 'Holds'} ${counted(contextSize, 'token')}`,
  ];
  return (
    <small className={callsTools === false || isSmall ? 'bad' : undefined}>{facts.filter(Boolean).join(' · ')}</small>
  );
}
