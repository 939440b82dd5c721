import type { ReactNode } from 'react';
import type { ExtensionInfo } from '../../preload/contract/extensions.ts';
import { visible } from '../../preload/contract/text.ts';

export function Contributions({ info }: { info: ExtensionInfo }): ReactNode {
  const entries = [
    ...info.tools.map(({ name, description }) => [`#${name}`, description]),
    ...info.participants.flatMap(({ name, description, commands }) => [
      [`@${name}`, description],
      ...commands.map((command) => [`@${name} /${command.name}`, command.description]),
    ]),
  ];
  return (
    <>
      <p className="muted">{visible([info.id, info.description].filter(Boolean).join(' · '))}</p>
      <ul className="plain contributions" aria-label="What it contributes">
        {entries.map(([name = '', description = ''], index) => (
          <li key={index} className="line">
            <code>{visible(name)}</code>
            <small className="grow clip" title={description}>
              {visible(description)}
            </small>
          </li>
        ))}
      </ul>
      {info.commands.length > 0 && (
        <small>Commands: {visible(info.commands.map(({ title }) => title).join(', '))}</small>
      )}
      {info.caveats.map((caveat) => (
        <small key={caveat} className="amber">
          {visible(caveat)}
        </small>
      ))}
    </>
  );
}
