import { useEffect, useState } from 'react';
import type { RequestName, RequestOf, ResponseOf } from '../../preload/contract/bridge.ts';

/** The answer to a request, which is sent again when its argument changes. Empty until the first one has come. */
export function useAnswer<Name extends RequestName>(
  name: Name,
  argument: RequestOf<Name>,
): { value?: ResponseOf<Name>; error?: string } {
  const [answer, setAnswer] = useState({});
  const key = JSON.stringify({ argument });
  useEffect(() => {
    let wanted = true;
    void belay
      .request(name, (JSON.parse(key) as { argument: RequestOf<Name> }).argument)
      .then((outcome) => wanted && setAnswer(outcome));
    return () => void (wanted = false);
  }, [name, key]);
  return answer;
}
