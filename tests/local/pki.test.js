import assert from "node:assert/strict";
import { createPrivateKey, X509Certificate } from "node:crypto";
import { createAuthority, issueCertificate, readCertificate } from "../../lib/base/pki.ts";

const authority = await createAuthority("test authority");

Deno.test("a serving certificate passes a TLS handshake with its own authority alone", async () => {
  const pair = await issueCertificate(authority, { usage: "server", names: ["127.0.0.1"] });
  const options = { hostname: "127.0.0.1", port: 0, ...pair, onListen() {} };
  await using server = Deno.serve(options, () => new Response("hello"));
  const ask = async ({ cert }) => {
    using client = Deno.createHttpClient({ caCerts: [cert] });
    return await (await fetch(`https://127.0.0.1:${server.addr.port}`, { client })).text();
  };
  assert.equal(await ask(authority), "hello");
  await assert.rejects(ask(await createAuthority("test authority")));
});

Deno.test("readCertificate() gives back the names and the validity that were asked for", async () => {
  const wanted = {
    names: ["lab.example.com", "*.lab.example.com", "10.1.2.3", "::1"],
    notBefore: Date.UTC(2030, 0, 1),
    notAfter: Date.UTC(2060, 0, 1),
  };
  const { cert } = await issueCertificate(authority, { usage: "server", ...wanted });
  assert.deepEqual(readCertificate(cert), wanted);
  assert.deepEqual(readCertificate(cert + authority.cert), wanted);
  assert.deepEqual(readCertificate(cert.replaceAll("\n", "\r\n")), wanted);
  assert.throws(() => readCertificate("not a certificate"));
});

Deno.test("a client certificate names its user and groups as plain text", async () => {
  const request = { usage: "client", commonName: "dev, O=other", organizations: ["a", "b"] };
  const { cert, key } = await issueCertificate(authority, request);
  const parsed = new X509Certificate(cert);
  assert.deepEqual(parsed.subject.replaceAll("\\", "").split("\n"), [
    "O=a",
    "O=b",
    "CN=dev, O=other",
  ]);
  assert.equal(parsed.ca, false);
  assert.ok(parsed.checkPrivateKey(createPrivateKey(key)));
});
