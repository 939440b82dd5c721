import type { ReactNode } from 'react';

export function Problem({ text }: { text: string | undefined }): ReactNode {
  return (
    text && (
      <p role="alert" className="bad">
        {text}
      </p>
    )
  );
}
