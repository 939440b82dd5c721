import { childrenOf, type Element } from './tree.ts';

const MAX_COLUMNS = 100;

const isCell = ({ name }: Element): boolean => name === 'td' || name === 'th';
const spanOf = (value: string | undefined): number => Math.max(1, Number.parseInt(value ?? '', 10) || 1);

function rowsOf(parent: Element): Element[] {
  return childrenOf(parent).flatMap((child) => (child.name === 'tr' ? child : rowsOf(child)));
}

/** The cells by row and column, with gaps where one spans. Nothing if a Markdown table cannot hold the text. */
export function gridOf(table: Element): (Element | undefined)[][] | undefined {
  const grid: (Element | undefined)[][] = [];
  /** By column, the first row that no cell from above reaches. */
  const freeFrom: number[] = [];
  let size = childrenOf(table).find(({ name }) => name === 'caption')?.size ?? 0;
  for (const row of rowsOf(table)) {
    const cells: (Element | undefined)[] = [];
    let column = 0;
    for (const cell of childrenOf(row).filter(isCell)) {
      while ((freeFrom[column] ?? 0) > grid.length) column++;
      if (column >= MAX_COLUMNS) return undefined;
      cells[column] = cell;
      size += cell.size;
      const end = Math.min(MAX_COLUMNS, column + spanOf(cell.attributes.colspan));
      while (column < end) freeFrom[column++] = grid.length + spanOf(cell.attributes.rowspan);
    }
    if (cells.length > 0) grid.push(Array.from(cells));
  }
  return size === table.size && grid.length > 1 && grid.some((row) => row.length > 1) ? grid : undefined;
}

export function tableOf(rows: string[][], hasHeader: boolean): string {
  const width = rows.reduce((most, row) => Math.max(most, row.length), 0);
  const header = Array.from({ length: width }, (_, column) => (hasHeader ? (rows[0]?.[column] ?? '') : ''));
  const lines = [header, header.map(() => '---'), ...rows.slice(hasHeader ? 1 : 0).filter((row) => row.some(Boolean))];
  return lines.map((cells) => `| ${cells.join(' | ')} |`).join('\n');
}
