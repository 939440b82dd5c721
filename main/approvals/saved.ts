import { isDeepStrictEqual } from 'node:util';
import type { SavedApproval } from '../../preload/contract/permissions.ts';
import type { Store } from '../settings/store.ts';

function remove(store: Store, unwanted: (saved: SavedApproval) => boolean): Promise<void> {
  return store.set(
    'approvals',
    store.get('approvals').filter((saved) => !unwanted(saved)),
  );
}

export function revokeApproval(store: Store, approval: SavedApproval): Promise<void> {
  return remove(store, (saved) => isDeepStrictEqual(saved, approval));
}

export function revokeChatApprovals(store: Store, chatId: string): Promise<void> {
  return remove(store, ({ scope, owner }) => scope === 'chat' && owner === chatId);
}
