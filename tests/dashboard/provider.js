/** A real OpenID provider on loopback, where every browser is signed in as `tester`. */
import { generateKeyPairSync } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:https";
import Provider from "oidc-provider";
import { MINUTE } from "../../lib/base/clock.ts";
import { createAuthority, issueCertificate } from "../../lib/base/pki.ts";

const CLIENT = "jumpstarter-cli";

export const FIRST_TOKEN_LIFETIME = 5 * MINUTE;

/** `admit` registers the client, once its redirect address is known. */
export async function startProvider() {
  const authority = await createAuthority("test provider");
  const pair = await issueCertificate(authority, { usage: "server", names: ["127.0.0.1"] });
  const server = createServer(pair);
  await once(server.listen(0, "127.0.0.1"), "listening");
  const url = `https://127.0.0.1:${server.address().port}`;
  const grants = [];
  return {
    /** The type of each grant that it has made. */
    grants,
    config: {
      provisioning: { enabled: true },
      authentication: {
        jwt: [{
          issuer: { url, audiences: [CLIENT], certificateAuthority: authority.cert },
          claimMappings: { username: { claim: "sub", prefix: "sso:" } },
        }],
      },
    },
    admit(redirect) {
      const app = application(url, redirect, () => grants.length === 0);
      app.on("grant.success", ({ oidc }) => grants.push(oidc.params.grant_type));
      server.on("request", app.callback());
    },
    async [Symbol.asyncDispose]() {
      server.closeAllConnections();
      await new Promise((resolve) => server.close(resolve));
    },
  };
}

function application(url, redirect, isFirst) {
  const { privateKey } = generateKeyPairSync("ec", { namedCurve: "P-256" });
  const day = 86400;
  const app = new Provider(url, {
    jwks: { keys: [privateKey.export({ format: "jwk" })] },
    cookies: { keys: [crypto.randomUUID()] },
    features: { devInteractions: { enabled: false } },
    findAccount: (_, sub) => ({ accountId: sub, claims: () => ({ sub }) }),
    issueRefreshToken: () => true,
    pkce: { required: () => true },
    ttl: {
      IdToken: () => isFirst() ? FIRST_TOKEN_LIFETIME / 1000 : day,
      AccessToken: day,
      Grant: day,
      Interaction: day,
      RefreshToken: day,
      Session: day,
    },
    clients: [{
      client_id: CLIENT,
      token_endpoint_auth_method: "none",
      id_token_signed_response_alg: "ES256",
      grant_types: ["authorization_code", "refresh_token"],
      redirect_uris: [redirect],
    }],
  });
  app.use(async (context, next) => {
    if (!context.path.startsWith("/interaction/")) return await next();
    const grant = new app.Grant({ accountId: "tester", clientId: CLIENT });
    grant.addOIDCScope("openid");
    const result = { login: { accountId: "tester" }, consent: { grantId: await grant.save() } };
    context.redirect(await app.interactionResult(context.req, context.res, result));
  });
  return app;
}
