import { Fragment, type ReactNode } from 'react';
import { visible } from '../../preload/contract/text.ts';
import { customAgentName } from '../../preload/contract/tools.ts';
import { useOpened } from '../state/chat.ts';
import { FileLink } from '../ui/file-link.tsx';
import { Icon } from '../ui/icon.tsx';
import type { Used } from './log.ts';

const MAX_NAMED = 4;

/** The files that went to the model, and the agent and model that a prompt file chose. */
export function UsedLine({ used: { key, files, agent, model } }: { used: Used }): ReactNode {
  const [open, toggle] = useOpened(key);
  const shown = open || files.length <= MAX_NAMED + 1 ? files : files.slice(0, MAX_NAMED);
  const parts = [
    ...shown.map(({ path }) => (
      <FileLink key={path} place={{ path }}>
        {visible(path)}
      </FileLink>
    )),
    shown.length < files.length && (
      <button type="button" className="link" onClick={toggle}>
        {files.length - shown.length} more
      </button>
    ),
    agent && `the agent ${customAgentName(agent) ?? agent}`,
    model && `the model ${model}`,
  ].filter(Boolean);
  return (
    <small className="line">
      <Icon name="book" />
      <span className="grow">
        Used{' '}
        {parts.map((part, index) => (
          <Fragment key={index}>
            {index > 0 && ', '}
            {part}
          </Fragment>
        ))}
      </span>
    </small>
  );
}
