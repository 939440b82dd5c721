import './extensions.css';
import type { ReactNode } from 'react';
import { visible } from '../../preload/contract/text.ts';
import { Markdown } from '../markdown/markdown.tsx';

/** What a tool says of its own call. Belay's question and the parameters stand beside it, and are never replaced. */
export function ToolConfirmation({ title, message }: { title: string; message: string }): ReactNode {
  return (
    <div className="tool-confirmation">
      <b>{visible(title)}</b>
      <Markdown text={visible(message.replaceAll('\r\n', '\n'))} />
    </div>
  );
}
