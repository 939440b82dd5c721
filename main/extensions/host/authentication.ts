import type * as vscode from 'vscode';
import { EventEmitter } from './basics.ts';
import { namespace } from './inert.ts';
import { Registry } from './registry.ts';

/** Belay has no accounts, so only the providers that the extension itself registers give sessions. */
export function createAuthentication(): typeof vscode.authentication {
  const providers = new Registry<vscode.AuthenticationProvider>('authentication provider');
  const changed = new EventEmitter<vscode.AuthenticationSessionsChangeEvent>();
  const getSession = async (
    id: string,
    scopes: readonly string[],
    { createIfNone, forceNewSession, account }: vscode.AuthenticationGetSessionOptions = {},
  ): Promise<vscode.AuthenticationSession | undefined> => {
    const provider = providers.items.get(id);
    const [session] = forceNewSession ? [] : ((await provider?.getSessions(scopes, { account })) ?? []);
    if (session || !(createIfNone || forceNewSession)) return session;
    if (!provider)
      throw new Error(`vscode.authentication.getSession cannot sign in to ${id}: Belay has no such accounts.`);
    return provider.createSession(scopes, { account });
  };
  return namespace('authentication', {
    getSession: getSession as typeof vscode.authentication.getSession,
    getAccounts: async (id) =>
      ((await providers.items.get(id)?.getSessions(undefined, {})) ?? []).map(({ account }) => account),
    onDidChangeSessions: changed.event,
    registerAuthenticationProvider: (id, label, provider) => {
      provider.onDidChangeSessions?.(() => changed.fire({ provider: { id, label } }));
      return providers.add(id, provider);
    },
  });
}
