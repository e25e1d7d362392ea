// Finding strangers to play, and following the player if the service moves them to a fuller table.

import { create, get } from "../api.js";
import { go, toast } from "../dom.js";
import { t } from "../i18n.js";
import { oneAtATime } from "../waiting.js";

/**
 * Return whether this game is waiting for a match. Only matching opens a public game that has no
 * creator.
 * @param {Game} game
 */
export const isMatched = (game) => !game.creator && !game.version && game.visibility === "public";

/** @param {Schema["MatchRequest"]} wanted */
export const findAGame = async (wanted) => go(`/games/${(await create("/match", wanted)).id}`);

/** @param {BotLevel} level @param {number} count of bots */
export async function playABot(level = "steady", count = 1) {
  const game = await create("/games", { players: count + 1, bots: Array(count).fill(level) });
  go(`/games/${game.id}`);
}

/** @param {LiveGame} live */
export function followMatching(live) {
  /** The feed's cursor from when the player still had their seat. @type {string | undefined} */
  let cursor;
  const check = oneAtATime(async () => {
    const game = live.view;
    if (game.you && isMatched(game))
      cursor ??= (await get("/me/feed?after=now", live.signal)).cursor;
    if (game.you || !cursor) return;
    const { results } = await get(`/me/feed?after=${cursor}&limit=200`, live.signal);
    cursor = undefined;
    const removal = results.find((item) => item.type === "removed" && item.game_id === game.id);
    if (removal?.moved_to) location.replace(`#/games/${removal.moved_to}`);
    if (removal) toast(t(removal.moved_to ? "movedTable" : "outOfMatching"));
  });
  return { check };
}
