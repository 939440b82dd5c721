import { lazy, type ReactNode, Suspense } from 'react';
import { usePalette } from '../state/commands.ts';

const Palette = lazy(async () => ({ default: (await import('./palette.tsx')).Palette }));

export function PaletteHost(): ReactNode {
  const list = usePalette((palette) => palette.list);
  return <Suspense>{list && <Palette list={list} />}</Suspense>;
}
