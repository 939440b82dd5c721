import { type ReactNode, useState } from 'react';
import { act } from '../state/bridge.ts';
import { IconButton } from './icon.tsx';

export function CopyButton({ label, text }: { label: string; text: string }): ReactNode {
  const [copied, setCopied] = useState(false);
  return (
    <IconButton
      icon={copied ? 'check' : 'copy'}
      label={label}
      onClick={() => {
        act('app.copy', text);
        setCopied(true);
      }}
      onBlur={() => setCopied(false)}
      onPointerLeave={() => setCopied(false)}
    />
  );
}
