import { useEffect, useMemo, useState } from 'react';
import { type Reference, writeReference } from '../../preload/contract/references.ts';
import { request } from '../state/bridge.ts';
import { useCatalog } from '../state/catalog.ts';
import { report } from '../state/ui.ts';
import type { Completion, Offer } from './completion.tsx';
import { bestMatches, referable, referenceAt } from './reference-items.ts';

const MAX_TOOLS = 20;
const MAX_FILES = 10;

function useFiles(query: string | undefined): string[] {
  const [found, setFound] = useState({ query: '', paths: [] as string[] });
  useEffect(() => {
    if (query === undefined) return;
    let wanted = true;
    request('workspace.findFiles', query).then((paths) => wanted && setFound({ query, paths }), report);
    return () => void (wanted = false);
  }, [query]);
  if (query === undefined) return [];
  // Until the answer comes, Enter must not take a file that only an earlier query found.
  return found.paths.filter((path) => found.query === query || path.toLowerCase().includes(query.toLowerCase()));
}

/** What can follow the `#` that is being typed. */
export function useReferences(text: string, caret: number): Offer | undefined {
  const { catalog } = useCatalog(text !== '');
  const known = useMemo(() => (catalog ? referable(catalog) : []), [catalog]);
  const typed = referenceAt(text, caret);
  const files = useFiles(typed?.kind === 'tool' ? undefined : typed?.name);
  if (!typed) return undefined;

  const item = (name: string, kind: Reference['kind']): Pick<Completion, 'choose' | 'optional'> => ({
    // A bare word, such as Makefile, means a file only after `file:`.
    optional: name.toLowerCase() === typed.name.toLowerCase() && (kind === typed.kind || /[./]/.test(name)),
    choose: (write) => {
      const rest = text.slice(caret).replace(/^[\p{L}\p{N}_/-]*"? ?/u, '');
      write(`${text.slice(0, typed.index)}${writeReference(name, kind)} `, rest);
    },
  });
  const items = [
    ...bestMatches(typed.kind === 'file' ? [] : known, typed.name, MAX_TOOLS).map(({ name, detail, icon }) => ({
      ...item(name, typed.kind),
      label: `#${name}`,
      detail,
      icon,
    })),
    ...files.slice(0, MAX_FILES).map((path) => ({ ...item(path, 'file'), label: path, detail: '', icon: 'file' })),
  ];
  return { label: 'References', items: items.toSorted((a, b) => Number(b.optional) - Number(a.optional)) };
}
