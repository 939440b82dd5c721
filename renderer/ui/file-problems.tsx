import type { ReactNode } from 'react';
import type { SettingsProblem } from '../../preload/contract/settings.ts';
import { shortPath } from '../state/app.ts';
import { FileLink } from './file-link.tsx';

export function FileProblems({ problems }: { problems: readonly SettingsProblem[] }): ReactNode {
  return problems.map(({ file, line, message }, index) => (
    <p key={index}>
      <FileLink place={{ path: file, line }}>
        {shortPath(file)}, line {line}
      </FileLink>
      : {message}
    </p>
  ));
}
