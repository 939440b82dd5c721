import { Fragment, type ReactNode } from 'react';
import type { FileDiff } from '../../preload/contract/permissions.ts';
import { Diff } from '../ui/diff.tsx';
import { Exact } from '../ui/exact.tsx';

export function FileDiffs({ files }: { files: readonly FileDiff[] }): ReactNode {
  return files.map(({ path, diff }) => (
    <Fragment key={path}>
      <code>
        <Exact text={path} />
      </code>
      <Diff hunks={diff} />
    </Fragment>
  ));
}
