import { useState } from 'react';
import { messageOf } from '../../preload/contract/errors.ts';

interface Attempts {
  busy: boolean;
  /** Why the last one failed. */
  problem?: string;
  attempt: (work: () => Promise<unknown>) => void;
  /** Drops the problem, since what caused it has changed. */
  forget: () => void;
}

/** Work that the user starts, and whose failure shows beside its control. */
export function useAttempt(): Attempts {
  const [busy, setBusy] = useState(false);
  const [problem, setProblem] = useState<string>();
  const forget = (): void => setProblem(undefined);
  const attempt: Attempts['attempt'] = (work) => {
    forget();
    setBusy(true);
    work()
      .catch((error: unknown) => setProblem(messageOf(error)))
      .finally(() => setBusy(false));
  };
  return { busy, problem, attempt, forget };
}
