import type { ModelFailure } from '../../preload/contract/models.ts';
import type { Endpoint } from './endpoint.ts';
import { symptomsOf, type Symptoms } from './symptoms.ts';

export interface Diagnosis {
  failure: ModelFailure;
  /** Whether the same request may succeed later. */
  transient: boolean;
  /** How long the server asked to wait, in milliseconds. */
  wait?: number;
}

interface Rule {
  when(symptoms: Symptoms, endpoint: Endpoint): boolean;
  kind: ModelFailure['kind'];
  transient?: true;
  message(subject: { name: string; host: string; status?: number }): string;
  nextStep: string | ((baseUrl: string) => string);
}

const MAX_REASON = 400;
/** What Belay adds to an address, and documentation often shows as part of it. */
const ROUTE = /\/(chat\/completions|completions|responses|messages|models)$/;

function checkAddress(baseUrl: string): string {
  const route = ROUTE.exec(baseUrl)?.[0];
  if (route) return `Remove ${route} from the end of the address in Set up models.`;
  return /\/v\d\w*(\/|$)/.test(URL.parse(baseUrl)?.pathname ?? '')
    ? 'Check the address in Set up models.'
    : 'Try adding /v1 to the address in Set up models.';
}

const network =
  (pattern: RegExp): Rule['when'] =>
  ({ status, detail }) =>
    status === undefined && pattern.test(detail);

/** The first that fits applies. */
const rules: Rule[] = [
  {
    when: network(/redirect/i),
    kind: 'setup',
    message: ({ host }) => `${host} redirects to another address, which is not followed so that the key stays private.`,
    nextStep: 'Enter the final address in Set up models.',
  },
  {
    when: network(/CERT|ERR_SSL|ERR_TLS|UNABLE_TO_VERIFY/),
    kind: 'unreachable',
    message: ({ host }) => `No secure connection to ${host} could be made.`,
    nextStep: "Check the server's certificate, and whether its address starts with http:// or https://.",
  },
  {
    when: network(
      /REFUSED|ENOTFOUND|EAI_AGAIN|UNREACH|ERR_NAME_|DISCONNECTED|PROXY|TUNNEL|CONNECT(ION)?_TIME|connect ETIMEDOUT|bad port|UNSAFE_PORT|no answer/,
    ),
    kind: 'unreachable',
    message: ({ name, host }) => `${name} cannot be reached at ${host}.`,
    nextStep: 'Check that the server is running and that you are online, then retry.',
  },
  {
    when: network(/net::ERR_|UND_ERR_|HPE_|ECONN|EPIPE|ETIMEDOUT|terminated|ended early|without a finish reason/),
    kind: 'dropped',
    transient: true,
    message: ({ name }) => `The connection to ${name} dropped.`,
    nextStep: 'Check your network and the server, then retry.',
  },
  {
    when: ({ status, detail }) => status === 402 || /insufficient_quota|credit balance is too low/.test(detail),
    kind: 'rejected',
    message: ({ name }) => `Your account with ${name} is out of credit.`,
    nextStep: "Check the account's billing, or choose another model.",
  },
  {
    when: ({ status = 0 }, { baseUrl }) => [400, 404, 405].includes(status) && ROUTE.test(baseUrl),
    kind: 'setup',
    message: ({ host }) => `${host} has no API at that address.`,
    nextStep: checkAddress,
  },
  {
    when: ({ status }, { key }) => !key && (status === 401 || status === 403),
    kind: 'key',
    message: ({ name }) => `${name} refused access, and no key was sent.`,
    nextStep: 'Paste a key in Set up models.',
  },
  {
    when: ({ status, detail }) => status === 401 || /API_KEY_INVALID|API key (not valid|expired)/.test(detail),
    kind: 'key',
    message: ({ name }) => `${name} did not accept the key.`,
    nextStep: 'Paste a valid key in Set up models.',
  },
  {
    when: ({ status }) => status === 403,
    kind: 'key',
    message: ({ name }) => `${name} refused access.`,
    nextStep: 'Check that the key may use this model, or paste another in Set up models.',
  },
  {
    when: ({ status }) => status === 429,
    kind: 'busy',
    transient: true,
    message: ({ name }) => `${name} is limiting the rate of requests.`,
    nextStep: 'Wait a little and retry, or choose another model.',
  },
  {
    when: ({ status, detail }) =>
      status === 413 ||
      /context[ _](length|size|window|limit)|(prompt|input) is too long|token count.{0,40}exceeds|maximum prompt|tokens exceed the configured limit/i.test(
        detail,
      ),
    kind: 'too-long',
    message: () => 'This chat is too long for the model.',
    nextStep: 'Start a new chat, or choose a model with a larger context.',
  },
  {
    when: ({ status = 0 }) => status === 408 || (status >= 500 && status !== 501),
    kind: 'busy',
    transient: true,
    message: ({ name, status }) => `${name} is overloaded or failing (${status}).`,
    nextStep: 'Retry in a moment, or choose another model.',
  },
  {
    when: ({ detail }) => detail.trimStart().startsWith('<'),
    kind: 'setup',
    message: ({ host }) => `${host} answered with a web page where an API was expected.`,
    nextStep: checkAddress,
  },
  {
    // A wrong address is often answered by quoting the path, which may hold /models.
    when: ({ status, reason }) =>
      status === 404 ? /(?<!\/)model/i.test(reason) : /model.{0,80}(not found|not exist)|invalid model/i.test(reason),
    kind: 'setup',
    message: ({ name }) => `${name} does not know this model.`,
    nextStep: 'Choose one of its models in Set up models.',
  },
  {
    when: ({ status }) => status !== undefined && (status < 400 || status === 404 || status === 405 || status === 501),
    kind: 'setup',
    message: ({ host }) => `${host} does not answer like this type of provider at that address.`,
    nextStep: checkAddress,
  },
];

const otherwise: Omit<Rule, 'when'> = {
  kind: 'rejected',
  message: ({ name, status }) => (status ? `${name} rejected the request.` : `The request to ${name} failed.`),
  nextStep: 'Retry, or choose another model.',
};

/** How OpenAI and vLLM, Anthropic, Gemini, xAI, llama.cpp and LM Studio state the limit that a request exceeded. */
const STATED =
  /(?:maximum context length is|configured limit of|tokens >|tokens allowed \(|maximum prompt length is|context size \(|context length of only|n_ctx"?:) ?(\d[\d,]*)/i;

function statedLimit(error: string): number | undefined {
  const limit = Number(STATED.exec(error)?.[1]?.replaceAll(',', ''));
  return limit >= 256 ? limit : undefined;
}

/** The key is masked before the text is shortened, which could otherwise leave half of it. */
function quote(reason: string, key: string): string {
  const text = (key ? reason.replaceAll(key, '[key]') : reason).replace(/\s+/g, ' ').trim();
  return text.length > MAX_REASON ? `${text.slice(0, MAX_REASON)}…` : text;
}

/** Puts anything that a request to `endpoint` threw into words for the user. */
export function diagnose(error: unknown, endpoint: Endpoint): Diagnosis {
  const { name, baseUrl, key } = endpoint;
  const symptoms = symptomsOf(error);
  const rule = rules.find((candidate) => candidate.when(symptoms, endpoint)) ?? otherwise;
  const summary = rule.message({ name, host: URL.parse(baseUrl)?.host ?? baseUrl, status: symptoms.status });
  const reason = quote(symptoms.reason, key);
  const message = reason ? `${summary} Reason: ${reason}` : summary;
  const limit = rule.kind === 'too-long' ? statedLimit(symptoms.detail) : undefined;
  return {
    failure: {
      kind: rule.kind,
      message,
      nextStep: typeof rule.nextStep === 'string' ? rule.nextStep : rule.nextStep(baseUrl),
      ...(limit && { limit }),
    },
    transient: rule.transient ?? false,
    wait: symptoms.wait,
  };
}
