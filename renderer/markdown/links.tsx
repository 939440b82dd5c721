import { createContext, type ReactNode, use, useState } from 'react';
import { act, request } from '../state/bridge.ts';
import { report } from '../state/ui.ts';
import { FileLink } from '../ui/file-link.tsx';
import { Icon } from '../ui/icon.tsx';
import { placeInCode, placeOf, splitPlaces } from './place.ts';

/** A link cannot hold another. */
export const InLink = createContext(false);

export function PlainText({ text }: { text: string }): ReactNode {
  if (use(InLink)) return text;
  return splitPlaces(text).map(({ text: piece, place }, index) =>
    place ? (
      <FileLink key={index} place={place}>
        {piece}
      </FileLink>
    ) : (
      piece
    ),
  );
}

export function CodeSpan({ text }: { text: string }): ReactNode {
  const place = use(InLink) ? undefined : placeInCode(text);
  const code = <code>{text}</code>;
  return place ? <FileLink place={place}>{code}</FileLink> : code;
}

/** Web and mail links go to the system and paths to the editor. Any other scheme is left as text. */
export function Link({ href, children }: { href: string; children: ReactNode }): ReactNode {
  if (/^(https?|mailto):/i.test(href)) {
    return (
      <a
        href={href}
        title={href}
        onClick={(event) => {
          event.preventDefault();
          act('app.openLink', href);
        }}
      >
        {children}
      </a>
    );
  }
  const place = placeOf(href);
  if (/^(?!file:)[a-z][\w+.-]+:|^#/i.test(place.path)) return children;
  const path = place.path.startsWith('file:') ? place.path : place.path.replaceAll('%20', ' ');
  return <FileLink place={{ ...place, path }}>{children}</FileLink>;
}

/** An address can carry data out, so nothing is requested before a click. */
export function RemoteImage({ url, description }: { url: string; description: string }): ReactNode {
  const [loaded, setLoaded] = useState<string>();
  const host = /^https?:/i.test(url) && URL.parse(url)?.host;
  if (loaded) return <img src={loaded} alt={description} />;
  if (!host) return <Link href={url}>{description || 'Image'}</Link>;
  return (
    <button
      type="button"
      className="button"
      title={url}
      onClick={() => void request('app.loadImage', url).then(setLoaded, report)}
    >
      <Icon name="file-media" /> Load {description || 'image'} from {host}
    </button>
  );
}
