import type { Settings } from '../settings/resolve.ts';
import { isPrivateHost } from './addresses.ts';
import { allowed, byApproval, type Finding, flagged, type Rules, sourceWords, uncovered } from './findings.ts';

const partsOf = (text: string): string[] => /^(.*?)(?::(\d+))?$/s.exec(text)?.slice(1) ?? [];

/** As the proxy will read it: `0x7f.1` is an address, and `bücher.de` has another spelling. */
const urlOf = (name: string): URL | null => URL.parse(`http://${name}`);

/** `example.com` is that host, and `*.example.com` every one below it. Without a port, a pattern covers all. */
function matches(pattern: string, subject: string): boolean {
  const [name = '', port] = partsOf(pattern.trim().replace(/^\w+:\/\/|\/.*$/g, ''));
  const [host = '', ownPort] = partsOf(subject);
  if (port && !(ownPort ? [ownPort] : ['80', '443']).includes(port)) return false;
  if (name === '*') return true;
  const [wanted, found] = [name.replace(/^\*\./, ''), host].map((each) => urlOf(each)?.hostname.replace(/\.$/, ''));
  return wanted !== undefined && (name.startsWith('*.') ? found?.endsWith(`.${wanted}`) === true : found === wanted);
}

/** The settings forbid it, so nobody is asked. */
export function isDeniedHost(subject: string, settings: Settings): boolean {
  return settings['chat.agent.deniedNetworkDomains'].value.some((pattern) => matches(pattern, subject));
}

/** `subject` is a host that a contained command wants, with its port unless that is the web's. */
export function judgeHost(subject: string, { settings, approvals }: Rules): Finding {
  const url = urlOf(subject);
  const isPrivate = !url || isPrivateHost(url);
  const { value, source } = settings['chat.agent.allowedNetworkDomains'];
  const rule = value.find((pattern) => matches(pattern, subject) && !(isPrivate && /^\*(:\d+)?$/.test(pattern.trim())));
  if (rule) return allowed(`Allowed by ${rule} (chat.agent.allowedNetworkDomains in ${sourceWords[source]})`);
  const saved = approvals.find(({ approval }) => approval.kind === 'host' && approval.host === subject);
  if (saved) return byApproval(`connections to ${subject}`, saved);
  return isPrivate
    ? flagged('On this computer or a private network, outside the sandbox')
    : uncovered('The command could send it anything that it can read');
}
