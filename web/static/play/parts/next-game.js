// After a move, this shows a link to the next game that waits for the player.

import { get } from "../api.js";
import { fill, h } from "../dom.js";
import { t } from "../i18n.js";
import { oneAtATime } from "../waiting.js";
import { waitsForMe } from "./game-status.js";
import { gameTitle } from "./table.js";

/** @param {LiveGame} live */
export function nextGame(live) {
  const element = h("div");
  let askedAt = -1;
  const refresh = oneAtATime(async () => {
    const { id, you, version } = live.view;
    if (!you || waitsForMe(live.view) || askedAt === version) return;
    askedAt = version;
    const { results } = await get("/me/games?my_turn=true&limit=2", live.signal);
    const next = results.find((game) => game.id !== id);
    const text = next && t("nextGame", { title: gameTitle(next) });
    const kind = live.view.turn ? "primary" : ""; // After a game, the main button is the rematch.
    fill(element, next && h("p", {}, h(`a.button.${kind}`, { href: `#/games/${next.id}` }, text)));
  });
  return { element, refresh };
}
