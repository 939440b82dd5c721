import './extensions.css';
import type { ReactNode } from 'react';
import { visible } from '../../preload/contract/text.ts';
import { Markdown } from '../markdown/markdown.tsx';

/** What a tool says of its own call. It often holds the model's parameters as Markdown, so it is set apart as a quote. */
export function ToolConfirmation({ title, message }: { title: string; message: string }): ReactNode {
  return (
    <figure className="tool-confirmation">
      <figcaption>The extension says</figcaption>
      <div>
        <b>{visible(title)}</b>
        <Markdown text={visible(message.replaceAll('\r\n', '\n'))} />
      </div>
    </figure>
  );
}
