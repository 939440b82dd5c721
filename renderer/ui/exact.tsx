import type { ReactNode } from 'react';
import { HIDDEN, nameOfCharacter } from '../../preload/contract/text.ts';

const AROUND_HIDDEN = new RegExp(`(${HIDDEN.source})`, 'u');

/** Text on which a decision rests: every character shows, in the order in which a program reads them. */
export function Exact({ text }: { text: string }): ReactNode {
  return (
    <bdo dir="ltr">
      {text.split(AROUND_HIDDEN).map((part, index) =>
        index % 2 === 0 ? (
          part
        ) : (
          <span key={index} className="hidden-character">
            {nameOfCharacter(part)}
          </span>
        ),
      )}
    </bdo>
  );
}
