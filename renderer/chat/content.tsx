import { type ReactNode, useState } from 'react';
import type { Content, Image } from '../../preload/contract/content.ts';
import { Exact } from '../ui/exact.tsx';

export function Picture({ image: { mediaType, data }, name }: { image: Image; name: string }): ReactNode {
  const [broken, setBroken] = useState(false);
  const [large, setLarge] = useState(false);
  if (broken) return <small>{name} cannot be shown.</small>;
  return (
    <button type="button" className="picture" aria-expanded={large} onClick={() => setLarge(!large)}>
      <img alt={name} src={`data:${mediaType};base64,${data}`} onError={() => setBroken(true)} />
    </button>
  );
}

export function ContentView({ content }: { content: readonly Content[] }): ReactNode {
  return content.map((piece, index) =>
    piece.type === 'image' ? (
      <Picture
        key={index}
        image={piece}
        name={`Image ${content.filter(({ type }) => type === 'image').indexOf(piece) + 1}`}
      />
    ) : (
      <TextBox key={index} text={piece.text} />
    ),
  );
}

/** More than this at once would hold up the window. */
const STEP = 60_000;

export function TextBox({ text }: { text: string }): ReactNode {
  const [length, setLength] = useState(STEP);
  return (
    // oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex -- the keyboard must be able to scroll it
    <pre className="box" tabIndex={0}>
      <Exact text={text.slice(0, length)} />
      {text.length > length && (
        <button type="button" className="link" onClick={() => setLength(length + STEP)}>
          Show more
        </button>
      )}
    </pre>
  );
}
