import { type ReactNode, useEffect, useState } from 'react';
import type { SettingsProblem } from '../../preload/contract/settings.ts';
import { counted } from '../../preload/contract/text.ts';
import { useApp } from '../state/app.ts';
import { act } from '../state/bridge.ts';
import { FileProblems } from '../ui/file-problems.tsx';
import { Icon } from '../ui/icon.tsx';
import { whenIdle } from '../ui/when-idle.ts';

/** Without the line, so that a dismissed mistake stays away while its file is edited. */
const keyOf = ({ file, message }: SettingsProblem): string => `${file}\n${message}`;

/** Mistakes in prompt, agent and tool set files. Mounted once for each workspace, it has them read after the first frame. */
export function CustomizationBanner(): ReactNode {
  const [dismissed, setDismissed] = useState<string[]>([]);
  const [open, setOpen] = useState(false);
  const problems = useApp((app) => app.customizations.problems).filter((each) => !dismissed.includes(keyOf(each)));
  useEffect(() => whenIdle(() => act('tools.watch')), []);

  if (problems.length === 0) return null;
  return (
    <div className="banners">
      <section className="banner" aria-label="Mistakes in customization files">
        <Icon name="warning" className="muted" />
        <div className="grow">
          <FileProblems problems={open ? problems : problems.slice(0, 1)} />
        </div>
        {problems.length > 1 && (
          <button type="button" className="button" aria-expanded={open} onClick={() => setOpen(!open)}>
            {open ? 'Show less' : counted(problems.length - 1, 'more', 'more')}
          </button>
        )}
        <button type="button" className="button" onClick={() => setDismissed([...dismissed, ...problems.map(keyOf)])}>
          Dismiss
        </button>
      </section>
    </div>
  );
}
