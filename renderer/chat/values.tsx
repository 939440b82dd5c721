import type { ReactNode } from 'react';
import { isRecord } from '../../preload/contract/json-schema.ts';
import { Exact } from '../ui/exact.tsx';

/** Deeper lists would leave no room for their text. */
const MAX_DEPTH = 4;

/** A call's parameters, or any part of them, as nested lists. */
export function Values({ value, depth = 0 }: { value: unknown; depth?: number }): ReactNode {
  const entries = depth < MAX_DEPTH && (Array.isArray(value) || isRecord(value)) ? Object.entries(value) : [];
  if (entries.length === 0) {
    if (depth === 0 && isRecord(value)) return <small>No parameters</small>;
    const isText = typeof value === 'string' && value !== '';
    return (
      <span className={isText ? 'mono' : 'mono literal'}>
        <Exact text={isText ? value : JSON.stringify(value)} />
      </span>
    );
  }
  return (
    <dl className="parameters">
      {entries.map(([name, each]) => (
        <div key={name}>
          <dt>{Array.isArray(value) ? `${Number(name) + 1}.` : <Exact text={name} />}</dt>
          <dd>
            <Values value={each} depth={depth + 1} />
          </dd>
        </div>
      ))}
    </dl>
  );
}
