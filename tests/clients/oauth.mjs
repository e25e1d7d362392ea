// Both OAuth flows, from the discovery document alone. Takes the service's URL and a client_id.
// It prints each link for the player to open, and then the name that its token stands for.
import { once } from "node:events";
import { createServer } from "node:http";
import * as oauth from "openid-client";

const [url, clientId] = process.argv.slice(2);
const config = await oauth.discovery(new URL(url), clientId, undefined, oauth.None(), {
  algorithm: "oauth2",
  execute: [oauth.allowInsecureRequests], // the service is on loopback
});

async function use({ access_token, scope }) {
  const me = () => fetch(`${url}/api/v1/me`, { headers: { Authorization: `Bearer ${access_token}` } });
  const { username } = await (await me()).json();
  await oauth.tokenRevocation(config, access_token);
  console.log(username, scope, (await me()).status);
}

const server = createServer().listen(0, "127.0.0.1");
await once(server, "listening");
const redirect_uri = `http://127.0.0.1:${server.address().port}/back`;
const [pkceCodeVerifier, state] = [oauth.randomPKCECodeVerifier(), oauth.randomState()];
const code_challenge = await oauth.calculatePKCECodeChallenge(pkceCodeVerifier);
const asked = { redirect_uri, state, scope: "play", code_challenge, code_challenge_method: "S256" };
console.log(oauth.buildAuthorizationUrl(config, asked).href);
const [request, response] = await once(server, "request");
response.end("Welcome back.");
const checks = { pkceCodeVerifier, expectedState: state };
await use(await oauth.authorizationCodeGrant(config, new URL(request.url, redirect_uri), checks));

const device = await oauth.initiateDeviceAuthorization(config, {});
console.log(device.verification_uri, device.user_code);
await use(await oauth.pollDeviceAuthorizationGrant(config, device));
process.exit();
