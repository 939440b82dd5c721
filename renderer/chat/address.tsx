import type { ReactNode } from 'react';
import type { Preview } from '../../preload/contract/permissions.ts';
import { IconButton } from '../ui/icon.tsx';

/** A whole address, with the host that it really leads to standing out. */
export function Address({ url }: { url: string }): ReactNode {
  const { host, pathname, search, hash, protocol, username, password } = new URL(url);
  const user = username || password ? `${username}${password && `:${password}`}@` : '';
  return (
    <>
      <pre className="box address">
        {`${protocol}//${user}`}
        <strong>{host}</strong>
        {pathname + search + hash}
      </pre>
      {/(^|\.)xn--/.test(host) && <small className="amber">Its name has letters that can pass for others.</small>}
    </>
  );
}

interface Props {
  preview: Extract<Preview, { kind: 'urls' }>;
  onLeaveOut: (written: string) => void;
}

export function Addresses({ preview: { urls }, onLeaveOut }: Props): ReactNode {
  return (
    <div className="whole stack addresses">
      {urls.map(({ url, written, from }, index) => (
        <div key={`${index} ${url}`} className="line">
          <div className="grow stack">
            {from && <small>{from} redirects to</small>}
            <Address url={url} />
          </div>
          {written !== undefined && urls.length > 1 && (
            <IconButton icon="close" label={`Leave out ${url}`} onClick={() => onLeaveOut(written)} />
          )}
        </div>
      ))}
    </div>
  );
}
