// A push server and its one browser, on loopback. Decrypting and checking signatures is left to
// libraries. It answers a post to /404 with that status, and a GET with all that it has received.

import { createECDH, randomBytes } from "node:crypto";
import { createServer } from "node:http";
import ece from "http_ece";
import { importJWK, jwtVerify } from "jose";

const browser = createECDH("prime256v1");
const keys = {
  p256dh: browser.generateKeys("base64url"),
  auth: randomBytes(16).toString("base64url"),
};
const received = [];

async function open(request) {
  const body = Buffer.concat(await request.toArray());
  const [, token, key] = /^vapid t=(.+?), ?k=(.+)$/.exec(request.headers.authorization);
  const point = Buffer.from(key, "base64url");
  const [x, y] = [1, 33].map((start) => point.toString("base64url", start, start + 32));
  const signer = await importJWK({ kty: "EC", crv: "P-256", x, y }, "ES256");
  await jwtVerify(token, signer, {
    audience: `http://${request.headers.host}`,
    requiredClaims: ["exp", "sub"],
  });
  const version = request.headers["content-encoding"];
  const item = JSON.parse(
    ece.decrypt(body, { version, privateKey: browser, authSecret: keys.auth }),
  );
  return { key, item, headers: request.headers };
}

const server = createServer(async (request, response) => {
  if (request.method === "GET") return response.end(JSON.stringify(received.splice(0)));
  received.push(await open(request).catch((error) => ({ error: String(error) })));
  response.writeHead(Number(request.url.slice(1)) || 201).end();
});
server.listen(0, "127.0.0.1", () =>
  console.log(JSON.stringify({ endpoint: `http://127.0.0.1:${server.address().port}/`, keys })),
);
process.stdin.on("end", () => process.exit()).resume();
