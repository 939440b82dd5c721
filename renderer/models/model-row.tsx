import type { ReactNode } from 'react';
import { type BuiltInView, type ModelChoice, sizeText } from '../../preload/contract/built-in.ts';
import { act } from '../state/bridge.ts';
import { Icon } from '../ui/icon.tsx';

/** Without a name, it cannot be downloaded. */
export type Listed = Pick<ModelChoice, 'id' | 'label'> & Partial<ModelChoice>;

interface Props {
  model: Listed;
  view: BuiltInView;
  onDownload: (name: string) => void;
  onUse: () => void;
  onRemove: () => void;
}

/** One model, with the next thing to do about it on a single button, which keeps the focus throughout. */
export function ModelRow({ model, view, onDownload, onUse, onRemove }: Props): ReactNode {
  const { id, label, name, note, memory = 0 } = model;
  const stored = view.stored.find((each) => each.id === id);
  const download = view.download && view.download.name === name ? view.download : undefined;
  const bytes = download?.total || model.bytes || (stored?.isWhole ? stored.bytes : 0);
  const here = Math.max(download?.received ?? 0, stored?.bytes ?? 0);
  const isPartial = download !== undefined || stored?.isWhole === false;
  const isProposed = id === view.proposal;

  let next: { verb: string; run: () => void; waits?: boolean } | undefined;
  if (download) next = { verb: 'Pause', run: () => act('builtIn.pause') };
  else if (stored?.isWhole || (!stored && !name)) next = { verb: 'Use', run: onUse };
  else if (name) next = { verb: stored ? 'Resume' : 'Download', run: () => onDownload(name), waits: !!view.download };

  const size = isPartial ? `${sizeText(here)}${bytes ? ` of ${sizeText(bytes)}` : ''}` : bytes > 0 && sizeText(bytes);
  const about = isPartial
    ? [!next && 'Look up its name to resume']
    : [note, memory > 0 && `For ${memory} GB of memory`];
  return (
    <li>
      <div className="line">
        <div className="grow">
          {label} {isProposed && <span className="good">· Proposed</span>}
          <small>{[size, ...about].filter(Boolean).join(' · ')}</small>
        </div>
        {/* Not last, where a double click on Download would land. */}
        {isPartial && (
          <button type="button" className="button" aria-label={`Cancel ${label}`} onClick={onRemove}>
            Cancel
          </button>
        )}
        {next && (
          <button
            type="button"
            className={isProposed && !download ? 'button primary' : 'button'}
            aria-label={`${next.verb} ${label}`}
            aria-disabled={next.waits}
            onClick={next.waits ? undefined : next.run}
          >
            {next.verb}
          </button>
        )}
        {next?.verb === 'Use' && (
          <button type="button" className="quiet" aria-label={`Remove ${label}`} title="Remove" onClick={onRemove}>
            <Icon name="trash" />
          </button>
        )}
      </div>
      {isPartial && bytes > 0 && <progress aria-label={`Download of ${label}`} value={here} max={bytes} />}
    </li>
  );
}
