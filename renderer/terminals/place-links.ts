import type { IBuffer, IBufferCellPosition, ILink, ILinkProvider } from '@xterm/xterm';
import { type Place, splitPlaces } from '../markdown/place.ts';

/** A line can wrap over the whole scrollback, and a path cannot. */
const MAX_ROWS_AWAY = 5;

/** The line that a row is part of, and the cell of each of its UTF-16 units, counted from 1. */
function lineAround(buffer: IBuffer, row: number): { text: string; cells: IBufferCellPosition[] } {
  let [first, last, text] = [row, row, ''];
  while (row - first < MAX_ROWS_AWAY && buffer.getLine(first)?.isWrapped) first--;
  while (last - row < MAX_ROWS_AWAY && buffer.getLine(last + 1)?.isWrapped) last++;
  const cells: IBufferCellPosition[] = [];
  for (let y = first; y <= last; y++) {
    const line = buffer.getLine(y);
    if (!line) break;
    for (let x = 0; x < line.length; x += line.getCell(x)?.getWidth() || 1) {
      text += line.getCell(x)?.getChars() || ' ';
      while (cells.length < text.length) cells.push({ x: x + 1, y: y + 1 });
    }
  }
  return { text, cells };
}

/** Makes links of `path:line`. */
export function placeLinks(
  buffer: () => IBuffer,
  behaviour: (place: Place) => Pick<ILink, 'activate' | 'hover' | 'leave'>,
): ILinkProvider {
  return {
    provideLinks: (row, provide) => {
      const line = lineAround(buffer(), row - 1);
      let at = 0;
      const links = splitPlaces(line.text).flatMap(({ text, place }) => {
        const [start, end] = [line.cells[at], line.cells[at + text.length - 1]];
        at += text.length;
        return place && start && end ? { text, range: { start, end }, ...behaviour(place) } : [];
      });
      provide(links);
    },
  };
}
