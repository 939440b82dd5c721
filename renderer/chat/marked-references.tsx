import type { ReactNode } from 'react';
import { referencesIn } from '../../preload/contract/references.ts';
import type { Brief } from '../../preload/contract/tools.ts';

/** A message in which what was taken for a reference stands out. */
export function MarkedReferences({ text, brief = {} }: { text: string; brief?: Brief }): ReactNode {
  const parts: ReactNode[] = [];
  let done = 0;
  for (const { name, kind, index } of referencesIn(text)) {
    const isRead = brief.calls?.some(({ input }) => kind === 'file' || input.includes(`:${JSON.stringify(name)}`));
    if (!isRead && !brief.references?.includes(name)) continue;
    const start = index + (kind ? kind.length + 2 : 1);
    const end = start + name.length + (text[start] === '"' ? 2 : 0);
    parts.push(text.slice(done, index), <mark key={index}>{text.slice(index, end)}</mark>);
    done = end;
  }
  return [...parts, text.slice(done)];
}
