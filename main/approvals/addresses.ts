import { BlockList, isIP } from 'node:net';
import { onFirstUse } from '../processes/first-use.ts';
import { hostOf } from '../settings/url-patterns.ts';

const MAX_LENGTH = 8000;

/** The address that a text stands for, without its fragment. Throws if Belay would never fetch it. */
export function webUrl(text: string): URL {
  if (text.length > MAX_LENGTH) throw new Error(`An address can hold ${MAX_LENGTH.toLocaleString('en')} characters.`);
  const written = text.trim();
  const hasScheme = /^[a-z][a-z\d+.-]*:(?!\d+([/?#]|$))/i.test(written);
  const url = /^[./\\]/.test(written) ? null : URL.parse(hasScheme ? written : `https://${written}`);
  if (url?.protocol === 'file:') throw new Error('Only http and https are fetched. Use read_file for a file.');
  if (url && !/^https?:$/.test(url.protocol)) throw new Error('Only http and https are fetched.');
  if (!url || !/^(\[.*\]|[\w-]+(\.[\w-]+)*\.?)$/.test(url.hostname)) throw new Error('It is not a web address.');
  if (url.username || url.password)
    throw new Error('An address with a user name or password, before an @, is not fetched.');
  url.hash = '';
  return url;
}

const PRIVATE_V4 = [
  '0.0.0.0/8',
  '10.0.0.0/8',
  '100.64.0.0/10',
  '127.0.0.0/8',
  '169.254.0.0/16',
  '172.16.0.0/12',
  '192.0.0.0/24',
  '192.168.0.0/16',
  '198.18.0.0/15',
  '224.0.0.0/3',
];
const PRIVATE_V6 = ['::/96', '64:ff9b:1::/48', '2002::/16', 'fc00::/7', 'fe80::/9', 'ff00::/8'];

/** It also finds an IPv4 address in its IPv6 form, `::ffff:127.0.0.1`. */
const privateRanges = onFirstUse(() => {
  const ranges = new BlockList();
  for (const [start = '', bits] of [...PRIVATE_V4, ...PRIVATE_V6].map((range) => range.split('/'))) {
    ranges.addSubnet(start, Number(bits), isIP(start) === 4 ? 'ipv4' : 'ipv6');
    // The same range, as a NAT64 gateway would reach it.
    if (isIP(start) === 4) ranges.addSubnet(`64:ff9b::${start}`, 96 + Number(bits), 'ipv6');
  }
  return ranges;
});

/** Whether an IP address is of this computer or a local network. */
export function isPrivateAddress(address: string): boolean {
  return privateRanges().check(address, isIP(address) === 4 ? 'ipv4' : 'ipv6');
}

export const isLocalSuffix = (label: string): boolean =>
  /^(localhost|localdomain|local|internal|intranet|lan|home|corp|arpa)$/.test(label);

/** Whether an address says by itself, without a look-up, that it is not on the public internet. */
export function isPrivateHost(url: URL): boolean {
  const host = hostOf(url).replace(/^\[|\]$/g, '');
  if (isIP(host)) return isPrivateAddress(host);
  return !host.includes('.') || isLocalSuffix(host.slice(host.lastIndexOf('.') + 1));
}
