import type { RequestName, RequestOf, ResponseOf } from '../../preload/contract/bridge.ts';

export type HandlersOf<Names extends RequestName> = {
  [Name in Names]: (request: RequestOf<Name>) => Promise<ResponseOf<Name>>;
};
