import type { ReactNode } from 'react';
import { referencesIn } from '../../preload/contract/references.ts';

/** A message in which the references with these names stand out. */
export function MarkedReferences({ text, names }: { text: string; names: readonly string[] }): ReactNode {
  const parts: ReactNode[] = [];
  let done = 0;
  for (const { name, kind, index } of referencesIn(text)) {
    if (!kind && !names.includes(name)) continue;
    const start = index + (kind ? kind.length + 2 : 1);
    const end = start + name.length + (text[start] === '"' ? 2 : 0);
    parts.push(text.slice(done, index), <mark key={index}>{text.slice(index, end)}</mark>);
    done = end;
  }
  return [...parts, text.slice(done)];
}
