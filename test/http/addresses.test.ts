import fc from "fast-check";
import { expect, test } from "vitest";
import { isLoopback, isPublicAddress, literalAddress, matchHosts } from "../../src/connectors/http/addresses.js";
import { publicLookup } from "../../src/connectors/http/public-lookup.js";
import { tries } from "../support/tries.js";

const words = (text) => text.trim().split(/\s+/);

test.each(
  words(`0.0.0.0 10.1.2.3 100.100.100.200 127.0.0.1 169.254.169.254 168.63.129.16 172.31.0.1 192.0.0.192 192.168.1.1
    198.18.0.1 224.0.0.1 255.255.255.255 :: ::1 ::7f00:1 ::ffff:127.0.0.1 ::ffff:a9fe:a9fe ::ffff:0:a00:1 64:ff9b::a00:1
    64:ff9b:1::808:808 2002:7f00:1:: 2001::1 2001:db8::1 fd00:ec2::254 fe80::1%eth0 fec0::1 ff02::1 4000::1 nonsense`),
)("%s is not public", (address) => expect(isPublicAddress(address)).toBe(false));

test.each(words("8.8.8.8 172.32.0.1 2606:4700::1111 ::ffff:8.8.8.8 64:ff9b::808:808 2002:808:808::1"))(
  "%s is public",
  (address) => expect(isPublicAddress(address)).toBe(true),
);

test.each(words("2130706433 0x7f000001 0177.0.0.1 127.1 127.0.0.1. ①②⑦.0.0.1"))("the host %s is loopback", (host) => {
  expect(literalAddress(new URL(`http://${host}/`))).toBe("127.0.0.1");
});

test("only localhost and the usual forms of its addresses are this machine beyond doubt", () => {
  const sure = words("localhost LocalHost 127.0.0.1 127.8.9.10 ::1 [::1] ::ffff:127.0.0.1");
  const others = words("0.0.0.0 :: 10.0.0.1 0177.0.0.1 127.example.com localhost.example.com");
  expect([...sure, ...others].filter(isLoopback)).toEqual(sure);
});

test("an IPv4 address is judged the same however IPv6 wraps it", () => {
  const judgedAlike = fc.property(fc.ipV4(), (address) => {
    const hex = Buffer.from(address.split(".").map(Number)).toString("hex").replace(/^..../, "$&:");
    for (const wrapped of [`::ffff:${hex}`, `64:ff9b::${hex}`, `2002:${hex}::1`]) {
      expect(isPublicAddress(wrapped)).toBe(isPublicAddress(address));
    }
  });
  fc.assert(judgedAlike, tries(300));
});

test("an allowed host matches as written, and on its port if it has one", () => {
  const isListed = matchHosts(["127.0.0.1:80", "Intranet", "[::1]:8443", "fd00::7", "vault:443"]);
  const listed = words("http://127.0.0.1 https://intranet:9 http://[::1]:8443 http://[fd00::7]:1 https://vault");
  const others = words(
    "http://127.0.0.1:81 https://127.0.0.1 http://localhost http://a.intranet http://[::1] http://vault",
  );
  expect([...listed, ...others].filter((url) => isListed(new URL(url)))).toEqual(listed);
});

test("a name is refused when any of its addresses is not public", () => {
  const outcome = (...addresses) => {
    let result;
    const answers = addresses.map((address) => ({ address, family: 4 }));
    publicLookup((_name, _options, done) => done(null, answers))("example.test", {}, (error, address) => {
      result = error?.code ?? address;
    });
    return result;
  };
  expect(outcome("8.8.8.8")).toBe("8.8.8.8");
  expect(outcome("8.8.8.8", "10.0.0.1")).toBe("request_not_allowed");
  expect(outcome()).toBe("request_not_allowed");
});
