import { useEffect, useState } from 'react';
import type { Outcome, RequestName, RequestOf, ResponseOf } from '../../preload/contract/bridge.ts';

const POLL_MS = 2000;

/**
 * The answer to a request, kept fresh. A change of `cause` asks again at once. While the answer stays the same, so does
 * the object, and nothing is drawn again.
 */
export function usePolled<Name extends RequestName>(
  name: Name,
  argument: RequestOf<Name>,
  { cause, everyMs = POLL_MS }: { cause?: unknown; everyMs?: number } = {},
): { value?: ResponseOf<Name>; error?: string; isPending: boolean } {
  const [answer, setAnswer] = useState<Outcome<ResponseOf<Name>> | object>({});
  const [answered, setAnswered] = useState<string>();
  const key = JSON.stringify({ argument, cause });
  useEffect(() => {
    let wanted = true;
    let timer: ReturnType<typeof setTimeout> | undefined;
    const ask = async (): Promise<void> => {
      const outcome = await belay.request(name, (JSON.parse(key) as { argument: RequestOf<Name> }).argument);
      if (!wanted) return;
      setAnswer((last) => (JSON.stringify(last) === JSON.stringify(outcome) ? last : outcome));
      setAnswered(key);
      timer = setTimeout(() => void ask(), everyMs);
    };
    void ask();
    return () => {
      wanted = false;
      clearTimeout(timer);
    };
  }, [name, key, everyMs]);
  return { ...answer, isPending: answered !== key };
}
