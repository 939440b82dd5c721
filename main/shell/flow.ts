/** The folders in which the shell may be. Undefined is one that cannot be known. */
export type Folders = readonly (string | undefined)[];

/** Where the shell may be after a command that succeeded, and after one that failed. */
export interface Flow {
  ok: Folders;
  failed: Folders;
}

const MAX_FOLDERS = 16;

export function union(...sets: Folders[]): Folders {
  const all = [...new Set(sets.flat())];
  return all.length > MAX_FOLDERS ? [undefined] : all;
}

export const stay = (folders: Folders): Flow => ({ ok: folders, failed: folders });

export const either = ({ ok, failed }: Flow): Folders => union(ok, failed);

export function merge(flows: readonly Flow[]): Flow {
  return { ok: union(...flows.map(({ ok }) => ok)), failed: union(...flows.map(({ failed }) => failed)) };
}

/** What follows `&&` or `||`. It is looked at even where it cannot be reached, since every command counts. */
export function chain(before: Flow, operator: '&&' | '||', next: (folders: Folders) => Flow): Flow {
  const reached = operator === '&&' ? before.ok : before.failed;
  const after = next(reached.length > 0 ? reached : either(before));
  return merge([after, operator === '&&' ? { ok: [], failed: before.failed } : { ok: before.ok, failed: [] }]);
}
