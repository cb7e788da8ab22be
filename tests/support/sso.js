/** A real OpenID provider on loopback, with the grants that `jmp login` uses. */
import { generateKeyPairSync } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:https";
import { createLocalJWKSet, jwtVerify, SignJWT } from "jose";
import Provider, { errors } from "oidc-provider";
import { createAuthority, issueCertificate } from "../../lib/base/pki.ts";

const CLIENT = "jumpstarter-cli";
const EXCHANGE = "urn:ietf:params:oauth:grant-type:token-exchange";

export const PASSWORD = "password";

/** Anyone logs in with `PASSWORD`. With `clusterKeys`, service-account tokens can be exchanged. */
export async function startProvider({ clusterKeys } = {}) {
  const authority = await createAuthority("test provider");
  const pair = await issueCertificate(authority, { usage: "server", names: ["127.0.0.1"] });
  let handle, key;
  const server = createServer(pair, (request, response) => {
    provider.requests++;
    if (provider.down) response.writeHead(503).end();
    else handle(request, response);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const url = `https://127.0.0.1:${server.address().port}`;

  const provider = {
    url,
    ca: authority.cert,
    requests: 0,
    down: false,
    /** Its entry under `authentication.jwt`. */
    authenticator: (more = {}, prefix = "sso:") => ({
      issuer: { url, audiences: [CLIENT], certificateAuthority: authority.cert },
      claimMappings: { username: { claim: "name", prefix } },
      ...more,
    }),
    /** Withdraws its key for a new one. */
    rotateKey() {
      const { privateKey } = generateKeyPairSync("ec", { namedCurve: "P-256" });
      key = { ...privateKey.export({ format: "jwk" }), kid: crypto.randomUUID() };
      handle = application(url, key, clusterKeys).callback();
    },
    /** An access token from the password grant. */
    async login(username) {
      using client = Deno.createHttpClient({ caCerts: [authority.cert] });
      const form = { grant_type: "password", client_id: CLIENT, username, password: PASSWORD };
      const body = new URLSearchParams(form);
      const response = await fetch(`${url}/token`, { method: "POST", body, client });
      return (await response.json()).access_token;
    },
    /** A token with claims that no grant would give. */
    sign: (claims, header = {}) =>
      new SignJWT({ iss: url, aud: CLIENT, exp: Date.now() / 1000 + 3600, ...claims })
        .setProtectedHeader({ alg: "ES256", kid: key.kid, ...header }).sign(key),
    async [Symbol.asyncDispose]() {
      server.closeAllConnections();
      await new Promise((resolve) => server.close(resolve));
    },
  };
  provider.rotateKey();
  return provider;
}

function application(url, key, clusterKeys) {
  const app = new Provider(url, {
    adapter: class {}, // JWT access tokens are not stored.
    jwks: { keys: [{ ...key }] },
    cookies: { keys: [crypto.randomUUID()] },
    features: { devInteractions: { enabled: false } },
    ttl: { AccessToken: 3600 },
    extraTokenClaims: (_, token) => ({ name: token.accountId }),
    clients: [{
      client_id: CLIENT,
      token_endpoint_auth_method: "none",
      id_token_signed_response_alg: "ES256",
      grant_types: ["password", EXCHANGE],
      response_types: [],
    }],
  });
  const grant = (type, parameters, accountOf) =>
    app.registerGrantType(type, async (context) => {
      const { client, params } = context.oidc;
      const token = new app.AccessToken({ accountId: await accountOf(params), client });
      token.resourceServer = new app.ResourceServer(url, {
        scope: "",
        audience: CLIENT,
        accessTokenFormat: "jwt",
        jwt: { sign: { alg: "ES256" } },
      });
      context.body = { access_token: await token.save(), token_type: "Bearer", expires_in: 3600 };
    }, parameters);
  grant("password", ["username", "password"], ({ username, password }) => {
    if (password !== PASSWORD) throw new errors.InvalidGrant("wrong password");
    return username;
  });
  grant(EXCHANGE, ["subject_token"], async ({ subject_token }) => {
    return (await jwtVerify(subject_token, createLocalJWKSet(clusterKeys))).payload.sub;
  });
  return app;
}
