import { hash } from 'node:crypto';
import { refreshAuthorization } from '@modelcontextprotocol/sdk/client/auth.js';
import { OAuthError } from '@modelcontextprotocol/sdk/server/auth/errors.js';
import type { OAuthClientInformationMixed } from '@modelcontextprotocol/sdk/shared/auth.js';
import type { FetchLike } from '@modelcontextprotocol/sdk/shared/transport.js';
import { unlessAborted } from '../../processes/waiting.ts';
import type { Remote, ServerOptions } from '../server-types.ts';
import { type Challenge, reason } from './failures.ts';
import { duration, type Limits } from './limits.ts';
import { beginSignIn, type Grant } from './sign-in.ts';
import { bounded, reach, webAddress } from './web.ts';

type AccountOptions = Pick<ServerOptions, 'fetch' | 'keychain'> & { limits: Limits; onChange: () => void };

interface Flow {
  begun: Promise<{ url: string; done: Promise<void> }>;
  controller: AbortController;
  waiters: number;
}

const PASSING_ERRORS = new Set(['server_error', 'temporarily_unavailable', 'too_many_requests']);

/** The user's sign-in at one address. */
export class Account {
  readonly remote: Remote;
  readonly #options: AccountOptions;
  readonly #id: string;
  #grant: Grant = {};
  #refreshing: Promise<boolean> | undefined;
  #flow: Flow | undefined;

  constructor(remote: Remote, options: AccountOptions) {
    this.remote = remote;
    this.#options = options;
    // The names of secrets are not encrypted, and an address may hold a key.
    this.#id = `mcp-oauth:${hash('sha256', webAddress(remote.url).href)}`;
  }

  get accessToken(): string | undefined {
    return this.#grant.tokens?.access_token;
  }

  get secrets(): string[] {
    const { tokens, client } = this.#grant;
    const all = [tokens?.access_token, tokens?.refresh_token, tokens?.id_token, client?.client_secret];
    return [...all, this.remote.oauth?.clientSecret].filter((secret): secret is string => !!secret);
  }

  async load(): Promise<void> {
    try {
      this.#grant = { ...(JSON.parse((await this.#options.keychain.get(this.#id)) || '{}') as Grant) };
    } catch {
      this.#grant = {};
    }
    this.#options.onChange();
  }

  /** Resolves to whether there is now a token other than `refused`. A refresh token may work only once. */
  refresh(refused: string | undefined): Promise<boolean> {
    return (this.#refreshing ??= this.#refresh(refused).finally(() => (this.#refreshing = undefined)));
  }

  /** Calls that need a sign-in at the same time share one, which ends when the last of them gives up. */
  async signIn(challenge: Challenge, open: (url: string) => Promise<void>, signal?: AbortSignal): Promise<void> {
    const flow = (this.#flow ??= this.#begin(challenge));
    flow.waiters++;
    try {
      const { url, done } = await unlessAborted(flow.begun, signal);
      await unlessAborted(Promise.all([open(url), done]), signal);
    } finally {
      if (--flow.waiters === 0 && this.#flow === flow) this.cancelSignIn();
    }
  }

  cancelSignIn(): void {
    this.#flow?.controller.abort(new Error('The sign-in was cancelled.'));
    this.#flow = undefined;
  }

  async signOut(): Promise<void> {
    this.cancelSignIn();
    // It would bring the tokens back.
    await this.#refreshing?.catch(() => {});
    await this.#save({});
  }

  get #configuredClient(): OAuthClientInformationMixed | undefined {
    const { clientId, clientSecret } = this.remote.oauth ?? {};
    return clientId ? { client_id: clientId, client_secret: clientSecret } : undefined;
  }

  readonly #fetch: FetchLike = async (address, init) => {
    const { fetch, limits } = this.#options;
    const url = webAddress(address);
    if (url.protocol === 'http:' && webAddress(this.remote.url).protocol === 'https:') {
      throw new Error(`The sign-in would use ${url.origin}, which is not encrypted.`);
    }
    const signal = AbortSignal.timeout(limits.requestMs);
    return bounded(await reach(fetch, url, { ...init, signal }), limits.messageBytes, signal);
  };

  #begin(challenge: Challenge): Flow {
    const controller = new AbortController();
    const { signInMs } = this.#options.limits;
    const late = new Error(`The sign-in was not finished within ${duration(signInMs)}.`);
    setTimeout(() => controller.abort(late), signInMs).unref();
    const earlier = this.#grant;
    // If the server has forgotten the client, only the browser hears of it. The next attempt then registers anew.
    if (!earlier.tokens) this.#grant = {};
    const begun = beginSignIn({
      serverUrl: this.remote.url,
      challenge,
      earlier,
      configured: { ...this.remote.oauth, client: this.#configuredClient },
      fetchFn: this.#fetch,
      signal: controller.signal,
    }).then(({ url, grant }) => {
      const done = grant.then((granted) => this.#save(granted));
      // Everyone may have stopped waiting by then.
      done.catch(() => {});
      return { url, done };
    });
    return { begun, controller, waiters: 0 };
  }

  async #refresh(refused: string | undefined): Promise<boolean> {
    // Another server with this address may have renewed the token.
    await this.load();
    if (this.accessToken !== refused) return this.accessToken !== undefined;
    const { tokens, ...rest } = this.#grant;
    const clientInformation = this.#configuredClient ?? rest.client;
    if (!tokens) return false;
    if (tokens.refresh_token && rest.discovery && clientInformation) {
      try {
        const renewed = await refreshAuthorization(rest.discovery.authorizationServerUrl, {
          metadata: rest.discovery.authorizationServerMetadata,
          resource: rest.discovery.resourceMetadata?.resource,
          clientInformation,
          refreshToken: tokens.refresh_token,
          fetchFn: this.#fetch,
        });
        await this.#save({ ...rest, tokens: renewed });
        return true;
      } catch (error) {
        if (!(error instanceof OAuthError) || PASSING_ERRORS.has(error.errorCode)) {
          throw new Error(`The sign-in could not be renewed just now: ${reason(error)}`, { cause: error });
        }
        if (error.errorCode !== 'invalid_grant') rest.client = undefined;
      }
    }
    await this.#save(rest);
    return false;
  }

  async #save(grant: Grant): Promise<void> {
    this.#grant = grant;
    await this.#options.keychain.set(this.#id, grant.tokens || grant.client ? JSON.stringify(grant) : '');
    this.#options.onChange();
  }
}
