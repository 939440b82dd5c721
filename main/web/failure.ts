import { messageOf } from '../../preload/contract/errors.ts';

/** In the words of Chromium, Node and curl. The first match wins. */
const CAUSES: [RegExp, string][] = [
  [/PROXY_AUTH|\b407\b/, 'the proxy asks for a password, which Belay does not send'],
  [/PROXY|TUNNEL|SOCKS|PAC_|resolve proxy|CONNECT tunnel|from proxy/, 'the proxy did not connect to it'],
  [/NAME_NOT_RESOLVED|NAME_RESOLUTION|DNS_|ENOTFOUND|EAI_AGAIN|resolve host/, 'its name was not found in DNS'],
  [/CONNECTION_REFUSED|ECONNREFUSED|Connection refused|n.t connect to server/, 'it refused the connection'],
  [/CLIENT_AUTH|CERTIFICATE_REQUIRED/, 'it asks for a client certificate, which Belay does not send'],
  [/CERT|UNABLE_TO_VERIFY|certificate/, 'its certificate is not trusted'],
  [/SSL|TLS/, 'no secure connection could be made'],
  [/TIMED_?OUT|TIMEOUT|timed out|too slow/, 'the connection timed out'],
  [/DISCONNECTED|UNREACH|NETWORK_CHANGED/, 'it cannot be reached from this network'],
  [/UNSAFE_PORT|bad port/, 'that port belongs to another protocol'],
  [/(UNSAFE|INVALID)_REDIRECT|UNKNOWN_URL_SCHEME/, 'it redirects to something that is not an http or https address'],
  [/CONTENT_DECODING|Z_\w+_ERROR/, 'its compressed answer is damaged'],
  [/RESET|CLOSED|EMPTY_RESPONSE|LENGTH_MISMATCH|INCOMPLETE|UND_ERR_SOCKET|early EOF/, 'it closed the connection early'],
];

export function plainCause(detail: string): string | undefined {
  return CAUSES.find(([pattern]) => pattern.test(detail))?.[1];
}

/** Says in plain words why a connection failed, and keeps the original for whoever looks it up. */
export function networkFailure(host: string, error: unknown): Error {
  const cause = error instanceof Error && error.cause instanceof Error ? error.cause : error;
  const code = cause instanceof Error && 'code' in cause ? String(cause.code) : undefined;
  const detail = code ?? messageOf(cause);
  const plain = plainCause(detail);
  return new Error(`Could not read from ${host}: ${plain ? `${plain} (${detail})` : messageOf(cause)}.`, { cause });
}
