import './context.css';
import type { ReactNode } from 'react';
import { COMPACT, type Spent } from '../../preload/contract/context.ts';
import { counted } from '../../preload/contract/text.ts';
import { useCommand } from '../palette/provided.ts';
import { sendMessage, useChat } from '../state/chat.ts';
import { report } from '../state/ui.ts';

const NEARLY_FULL = 0.75;

export const short = (tokens: number): string =>
  tokens.toLocaleString('en', { notation: 'compact', maximumSignificantDigits: 3 }).replace('K', 'k');

const compact = (): void => void sendMessage(`/${COMPACT.name}`).catch(report);

/** How full the model's context is. A figure that no server gave is marked as an estimate. */
export function ContextMeter(): ReactNode {
  const fill = useChat(({ log }) => log.fill);
  useCommand(
    'compact',
    useChat(({ id }) => id !== null && compact),
  );
  if (!fill) return null;
  const { usage, estimate, size, model } = fill;
  const used = usage ? usage.input + usage.output : estimate;
  const amount = `${usage ? '' : 'About '}${counted(used, 'token')}`;
  const words = [
    size
      ? `${amount} of the ${size.toLocaleString('en')} that ${model} holds.`
      : `${amount}. How many ${model} holds is not known.`,
    usage ? 'Counted by its server at the last reply.' : 'Estimated by Belay, since the server has given no count.',
    `/${COMPACT.name} makes room.`,
  ].join(' ');
  return (
    <small className="context-meter line" title={words}>
      {size && <meter aria-label="Context" aria-valuetext={words} max={size} high={size * NEARLY_FULL} value={used} />}
      {!usage && '≈ '}
      {size ? `${short(used)} / ${short(size)}` : `${short(used)} tokens`}
    </small>
  );
}

export function TurnTokens({ spent: { requests, unreported, input, cached, output } }: { spent: Spent }): ReactNode {
  const figures = `${short(input)} tokens in${cached > 0 ? ` (${short(cached)} cached)` : ''}, ${short(output)} out`;
  const gap = unreported > 0 ? `, and no count for ${counted(unreported, 'request')}` : '';
  return (
    <small className="turn-tokens">
      {counted(requests, 'request')} · {unreported === requests ? 'the server gave no token counts' : figures + gap}
    </small>
  );
}
