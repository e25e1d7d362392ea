// A whole game, typed by what openapi-typescript makes. Takes the service's URL.
import createClient from "openapi-fetch";
import type { components, paths } from "./schema.js";

function data<T>(answer: { data?: T; error?: { code: string } }): T {
  if (!answer.data) throw new Error(answer.error?.code);
  return answer.data;
}

const baseUrl = process.argv[2];
const body = { username: `ts-${crypto.randomUUID().slice(0, 8)}`, password: "a password" };
const { token } = data(await createClient<paths>({ baseUrl }).POST("/api/v1/players", { body }));
const api = createClient<paths>({ baseUrl, headers: { Authorization: `Bearer ${token}` } });

let game = data(await api.POST("/api/v1/games", { body: { players: 2, lives: 2, bots: ["steady"] } }));
while (game.status === "active") {
  const card = game.you!.legal[0];
  const result = data(
    await api.POST("/api/v1/games/{id}/moves", {
      params: { path: { id: game.id } },
      body: { card, version: game.version },
    }),
  );
  const [first] = result.moves[0].events;
  if (first.type !== "card_played" || first.card !== card) throw new Error("Another card was played.");
  game = result.game;
}

// Feed items narrow too.
type Item = components["schemas"]["FeedItem"];
const over = (item: Item): components["schemas"]["GameOverItem"] | null =>
  item.type === "game_over" ? item : null;
if (!data(await api.GET("/api/v1/me/feed")).results.some(over)) throw new Error("No game_over.");

// @ts-expect-error A game needs `players`, so the types are not merely `any`.
const incomplete: components["schemas"]["NewGame"] = {};
console.log(game.status);
