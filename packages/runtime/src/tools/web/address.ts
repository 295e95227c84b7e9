import ipaddr from 'ipaddr.js';

/** Names that lead into the local machine or network by definition. */
const internalDomains = ['localhost', 'localdomain', 'local', 'internal', 'lan', 'home.arpa'];

/** All public IPv6 lies here. ipaddr.js also calls unassigned space, such as `::7f00:1`, unicast. */
const globalUnicast = ipaddr.IPv6.parseCIDR('2000::/3');

/** Public on paper, but answered by the cloud platform itself (Azure's wire server). */
const platformAddresses = ['168.63.129.16'];

/** IPv6 ranges whose last 32 bits are the IPv4 address that is really reached: mapped, and NAT64. */
const ipv4Carriers = ['::ffff:0:0/96', '64:ff9b::/96'].map((range) => ipaddr.IPv6.parseCIDR(range));

/** Whether an IP address is on the public internet. Anything that is not an address is not. */
export function isPublicAddress(text: string): boolean {
  if (!ipaddr.isValid(text)) return false;
  const address = ipaddr.parse(text);
  if (address instanceof ipaddr.IPv4) {
    return address.range() === 'unicast' && !platformAddresses.includes(address.toString());
  }
  if (ipv4Carriers.some((range) => address.match(range))) {
    return isPublicAddress(address.toByteArray().slice(12).join('.'));
  }
  return address.match(globalUnicast) && address.range() === 'unicast';
}

/** The site of a URL, as rules name it. The URL parser has already given an address its one spelling. */
export function hostOf(url: URL): string {
  return url.hostname.replace(/\.$/, '');
}

/** Whether a host is known to be internal without looking it up. */
export function isInternalHost(host: string): boolean {
  const bare = host.replace(/^\[|\]$/g, '');
  if (ipaddr.isValid(bare)) return !isPublicAddress(bare);
  // A name with no dot is completed with the local network's own domain.
  return !host.includes('.') || internalDomains.some((domain) => `.${host}`.endsWith(`.${domain}`));
}
