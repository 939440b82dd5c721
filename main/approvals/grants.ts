import { basename, dirname } from 'node:path';
import type { Grant, GrantGroup } from '../../preload/contract/settings-screen.ts';
import type { SettingsFiles } from '../settings/settings-files.ts';
import type { Store } from '../settings/store.ts';
import { valueFor } from '../settings/url-patterns.ts';
import { forgetSavedUrlRules, savedRules } from './url-lists.ts';

interface Keepers {
  store: Pick<Store, 'get' | 'set'>;
  settingsFiles: SettingsFiles;
}

const SCOPES: GrantGroup['scope'][] = ['always', 'workspace', 'chat'];

/** The store's keys that hold grants. */
export const GRANT_KEYS = ['approvals', 'acceptedSettings', 'acceptedServers', 'trustedDomains', 'savedUrlRules'];

function serverGrant(key: string): Grant {
  const [file, name] = JSON.parse(key) as [string, string];
  return { kind: 'server', file, name };
}

/** In a broken file it cannot be told which of them still stand, and they would come back once it is mended. */
function isUserFileBroken({ settingsFiles }: Keepers): boolean {
  return settingsFiles.layers(null).user.unreadable === true;
}

export function placeOf(grant: Grant): Pick<GrantGroup, 'scope' | 'owner'> {
  if (grant.kind === 'approval') return { scope: grant.saved.scope, owner: grant.saved.owner };
  if (grant.kind === 'setting') return { scope: 'workspace', owner: grant.folder };
  if (grant.kind !== 'server') return { scope: 'always', owner: '' };
  const folder = dirname(grant.file);
  return { scope: 'workspace', owner: basename(grant.file) === 'mcp.json' ? dirname(folder) : folder };
}

/** Every saved approval and trust decision, by where it holds. */
export function listGrants(keepers: Keepers, titleOf: (chatId: string) => string): GrantGroup[] {
  const { store } = keepers;
  const urls = isUserFileBroken(keepers) ? Object.entries(store.get('savedUrlRules')) : [...savedRules(keepers)];
  const grants: Grant[] = [
    ...store.get('approvals').map((saved): Grant => ({ kind: 'approval', saved })),
    ...urls.map(([pattern, rule]): Grant => {
      const [request = false, response = false] = [valueFor(rule, 'request'), valueFor(rule, 'response')];
      return { kind: 'url', pattern, request, response };
    }),
    ...store.get('trustedDomains').map((pattern): Grant => ({ kind: 'domain', pattern })),
    ...Object.entries(store.get('acceptedSettings')).flatMap(([folder, accepted]) =>
      accepted.map((assignment): Grant => ({ kind: 'setting', folder, assignment })),
    ),
    ...Object.keys(store.get('acceptedServers')).map(serverGrant),
  ];
  return [...Map.groupBy(grants, (grant) => JSON.stringify(placeOf(grant))).values()]
    .map((group): GrantGroup => {
      const { scope, owner } = placeOf(group[0] as Grant);
      return { scope, owner, name: scope === 'chat' ? titleOf(owner) : owner, grants: group };
    })
    .toSorted((a, b) => SCOPES.indexOf(a.scope) - SCOPES.indexOf(b.scope));
}

/** Equal for equal values, whatever the order of their keys. */
const canonical = (value: unknown): string =>
  JSON.stringify(value, (_key, part: unknown) =>
    part && typeof part === 'object' && !Array.isArray(part)
      ? Object.fromEntries(Object.entries(part).toSorted(([a], [b]) => (a < b ? -1 : 1)))
      : part,
  );

/** Takes back exactly these. What is in the store goes even if the settings file cannot be written. */
export async function revokeGrants(keepers: Keepers, grants: readonly Grant[]): Promise<void> {
  const { store, settingsFiles } = keepers;
  const revoked = new Set(grants.map(canonical));
  const stays = (grant: Grant): boolean => !revoked.has(canonical(grant));
  const kinds = new Set(grants.map(({ kind }) => kind));
  const kept = {
    approvals: store.get('approvals').filter((saved) => stays({ kind: 'approval', saved })),
    domains: store.get('trustedDomains').filter((pattern) => stays({ kind: 'domain', pattern })),
    servers: Object.entries(store.get('acceptedServers')).filter(([key]) => stays(serverGrant(key))),
    settings: Object.entries(store.get('acceptedSettings'))
      .map(
        ([folder, all]) =>
          [folder, all.filter((assignment) => stays({ kind: 'setting', folder, assignment }))] as const,
      )
      .filter(([, left]) => left.length > 0),
  };
  await Promise.all([
    kinds.has('approval') && store.set('approvals', kept.approvals),
    kinds.has('domain') && store.set('trustedDomains', kept.domains),
    kinds.has('server') && store.set('acceptedServers', Object.fromEntries(kept.servers)),
    kinds.has('setting') && store.set('acceptedSettings', Object.fromEntries(kept.settings)),
  ]);
  const patterns = grants.flatMap((grant) => (grant.kind === 'url' ? [grant.pattern] : []));
  if (patterns.length === 0) return;
  // This refuses with the line of the mistake.
  if (isUserFileBroken(keepers)) await settingsFiles.update([]);
  await forgetSavedUrlRules(keepers, patterns);
}
