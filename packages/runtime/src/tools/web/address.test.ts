import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { hostOf, isInternalHost, isPublicAddress } from './address.ts';

const internal = (host: string) => isInternalHost(hostOf(new URL(`https://${host}/`)));

test.each(
  Object.entries({
    loopback: '127.0.0.1 127.1 2130706433 0x7f000001 0177.0.0.1 127.0.0.1. ①②⑦.0.0.1 %31%32%37.0.0.1 [::1]',
    unspecified: '0.0.0.0 0 0.1.2.3 [::]',
    private: '10.0.0.1 172.16.0.1 172.31.255.255 192.168.1.1',
    'link-local and metadata': '169.254.169.254 0xa9fea9fe [fe80::1] 168.63.129.16 metadata.google.internal',
    'carrier-grade NAT': '100.64.0.1 100.100.100.200 100.127.255.255',
    multicast: '224.0.0.1 239.255.255.250 255.255.255.255 [ff02::1]',
    'unique-local': '[fc00::1] [fd00:ec2::254] [fec0::1]',
    reserved: '192.0.0.192 198.18.0.1 240.0.0.1 [2001:db8::1]',
    'IPv4 inside IPv6':
      '[::ffff:127.0.0.1] [::7f00:1] [::ffff:0:a00:1] [64:ff9b::a00:1] [2002:7f00:1::] [2001::1]',
    named: 'localhost LOCALHOST. app.localhost printer.local router.home.arpa intranet',
  }),
)('%s hosts are internal in every spelling', (_kind, hosts) => {
  expect(hosts.split(' ').filter((host) => !internal(host))).toEqual([]);
});

test('public hosts are not', () => {
  const hosts =
    '8.8.8.8 172.32.0.1 100.128.0.1 [2606:4700::1] [64:ff9b::808:808] docs.test localhost.docs.test';
  expect(hosts.split(' ').filter(internal)).toEqual([]);
});

test('what is not an address is not public', () => {
  expect(['', 'docs.test', '1.2.3.4.5', 'fe80::1%eth0'].filter(isPublicAddress)).toEqual([]);
});

test('every spelling of an IPv4 address gets the same answer', () => {
  fc.assert(
    fc.property(fc.uint8Array({ minLength: 4, maxLength: 4 }), (bytes) => {
      const dotted = bytes.join('.');
      const number = Buffer.from(bytes).readUInt32BE();
      const octal = [...bytes].map((byte) => `0${byte.toString(8)}`).join('.');
      for (const host of [`${number}`, `0x${number.toString(16)}`, octal, `[::ffff:${dotted}]`]) {
        expect(internal(host)).toBe(!isPublicAddress(dotted));
      }
    }),
    { seed: 1, numRuns: 500 },
  );
});
