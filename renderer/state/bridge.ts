import type { Bridge, RequestName, RequestOf, ResponseOf } from '../../preload/contract/bridge.ts';
import { report } from './ui.ts';

declare global {
  var belay: Bridge;
}

type Arguments<Name extends RequestName> = RequestOf<Name> extends undefined ? [] : [RequestOf<Name>];

/** Asks the main process, and throws its error. */
export async function request<Name extends RequestName>(
  name: Name,
  ...given: Arguments<Name>
): Promise<ResponseOf<Name>> {
  const outcome = await belay.request(name, given[0] as RequestOf<Name>);
  if ('error' in outcome) throw new Error(outcome.error);
  return outcome.value;
}

/** A request whose answer is not needed. A failure is shown to the user. */
export function act<Name extends RequestName>(name: Name, ...given: Arguments<Name>): void {
  request(name, ...given).catch(report);
}
