import './servers.css';
import type { ReactNode } from 'react';

/** What a server or an extension has logged. */
export function LogBox({ of, text }: { of: string; text: string | undefined }): ReactNode {
  return (
    <section className="box mono server-log" aria-label={`Log of ${of}`}>
      <div>{text || 'It has logged nothing yet.'}</div>
    </section>
  );
}
