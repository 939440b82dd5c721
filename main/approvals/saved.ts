import type { SavedApproval } from '../../preload/contract/permissions.ts';
import type { Store } from '../settings/store.ts';

function remove(store: Pick<Store, 'get' | 'set'>, unwanted: (saved: SavedApproval) => boolean): Promise<void> {
  return store.set(
    'approvals',
    store.get('approvals').filter((saved) => !unwanted(saved)),
  );
}

export function revokeChatApprovals(store: Store, chatId: string): Promise<void> {
  return remove(store, ({ scope, owner }) => scope === 'chat' && owner === chatId);
}

export function revokeServerApprovals(store: Pick<Store, 'get' | 'set'>, idPrefix: string): Promise<void> {
  return remove(store, ({ approval }) => approval.kind === 'tools' && approval.origin.id.startsWith(idPrefix));
}
