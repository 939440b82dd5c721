import { auth, type OAuthClientProvider, type OAuthDiscoveryState } from '@modelcontextprotocol/sdk/client/auth.js';
import type { OAuthClientInformationMixed, OAuthTokens } from '@modelcontextprotocol/sdk/shared/auth.js';
import type { FetchLike } from '@modelcontextprotocol/sdk/shared/transport.js';
import { unlessAborted } from '../../processes/waiting.ts';
import { type Challenge, reason, Unreachable } from './failures.ts';
import { codeIn, listen, type Loopback } from './loopback.ts';
import { webAddress } from './web.ts';

/** What a sign-in leaves behind. */
export interface Grant {
  tokens?: OAuthTokens;
  client?: OAuthClientInformationMixed;
  discovery?: OAuthDiscoveryState;
  /** The one that the client was registered with. */
  port?: number;
  scope?: string;
}

interface SignInOptions {
  serverUrl: string;
  challenge: Challenge;
  earlier: Grant;
  configured: { client: OAuthClientInformationMixed | undefined; scope?: string; callbackPort?: number };
  fetchFn: FetchLike;
  signal: AbortSignal;
}

const NO_REGISTRATION =
  'This server does not let Belay register for a sign-in. Give it a token in "headers", as "Authorization": ' +
  '"Bearer …", or the id of a client that you have registered in "oauth", as "clientId".';

async function openLoopback({ configured: { callbackPort }, earlier }: SignInOptions): Promise<Loopback> {
  return listen(callbackPort ?? earlier.port ?? 0).catch((error: unknown) => {
    if (callbackPort) throw new Error(`The sign-in cannot use port ${callbackPort}: ${reason(error)}`);
    return listen(0);
  });
}

/** Prepares the authorization code flow. Its grant comes once a browser has been through `url`. */
export async function beginSignIn(options: SignInOptions): Promise<{ url: string; grant: Promise<Grant> }> {
  const { serverUrl, challenge, earlier, configured, fetchFn, signal } = options;
  const loopback = await openLoopback(options);
  const { port } = loopback;
  const grant: Grant = { port, client: configured.client ?? (port === earlier.port ? earlier.client : undefined) };
  let [url, verifier] = ['', ''];
  const provider: OAuthClientProvider = {
    redirectUrl: loopback.url,
    clientMetadata: {
      client_name: 'Belay',
      redirect_uris: [loopback.url],
      grant_types: ['authorization_code', 'refresh_token'],
      response_types: ['code'],
      token_endpoint_auth_method: 'none',
    },
    state: () => loopback.state,
    clientInformation: () => grant.client,
    saveClientInformation: (client) => void (grant.client = client),
    // Given the old ones, the SDK would refresh them, which never adds a scope.
    tokens: () => undefined,
    saveTokens: (tokens) => void (grant.tokens = tokens),
    discoveryState: () => grant.discovery,
    saveDiscoveryState: (discovery) => void (grant.discovery = discovery),
    codeVerifier: () => verifier,
    saveCodeVerifier: (value) => void (verifier = value),
    redirectToAuthorization: (address) => {
      url = webAddress(address).href;
      grant.scope = address.searchParams.get('scope') ?? undefined;
    },
  };
  // A step up keeps what was allowed before, or two tools would take turns at asking.
  const scopes = [configured.scope, earlier.tokens && earlier.scope, challenge.scope].join(' ').split(' ');
  const scope = [...new Set(scopes)].filter(Boolean).join(' ') || undefined;
  const request = { serverUrl, scope, resourceMetadataUrl: challenge.resourceMetadataUrl, fetchFn };
  try {
    await unlessAborted(auth(provider, request), signal);
  } catch (error) {
    loopback.close();
    const couldNotRegister = grant.discovery && !grant.client && !(error instanceof Unreachable) && !signal.aborted;
    if (!couldNotRegister || reason(error).startsWith('Protected resource')) throw error;
    throw new Error(`${NO_REGISTRATION} (${reason(error)})`, { cause: error });
  }
  const finish = async (): Promise<Grant> => {
    const answer = await unlessAborted(loopback.answer, signal).finally(loopback.close);
    // RFC 9207: a code from one authorization server is never handed to another.
    const [issuer, expected] = [answer.get('iss'), grant.discovery?.authorizationServerMetadata?.issuer];
    if (issuer && expected && issuer !== expected) throw new Error('The sign-in came back from another server.');
    await unlessAborted(auth(provider, { ...request, authorizationCode: codeIn(answer) }), signal);
    // A configured client stays in the configuration, where it can be changed.
    return configured.client ? { ...grant, client: undefined } : grant;
  };
  return { url, grant: finish() };
}
