// Finding strangers to play, and following the player if the service moves them to a fuller table.

import { create, get } from "../api.js";
import { go, h, toast } from "../dom.js";
import { duration, t, tIfAny } from "../i18n.js";
import { oneAtATime } from "../waiting.js";
import { rules } from "./cards.js";
import { between, checkbox, field, folded, form, select, submit } from "./forms.js";

const TURN_SECONDS = [60, 3600, 86400, 259200];

/**
 * Return whether this game is waiting for a match. Only matching opens a public game that has no
 * creator.
 * @param {Game} game
 */
export const isMatched = (game) => !game.creator && !game.version && game.visibility === "public";

/** @param {Schema["MatchRequest"]} wanted */
export const findAGame = async (wanted) => go(`/games/${(await create("/match", wanted)).id}`);

/** @param {BotLevel} level */
export async function playABot(level = "steady") {
  go(`/games/${(await create("/games", { players: 2, bots: [level] })).id}`);
}

export function matchForm() {
  /** @param {Fields} fields */
  const send = ({ players, mode, turn_seconds, rated }) =>
    findAGame({
      players: Number(players),
      mode: /** @type {Schema["MatchRequest"]["mode"]} */ (mode),
      turn_seconds: Number(turn_seconds),
      rated: Boolean(rated),
    });
  const { players, mode } = rules.options;
  const modes = mode.values.map((value) => [value, tIfAny(`mode.${value}`)]);
  const clocks = TURN_SECONDS.map((seconds) => [seconds, duration(seconds)]);
  return form(
    send,
    h("p.row", {}, submit(t("findAGame")), checkbox(t("option.rated"), "rated")),
    folded(
      t("matchOptions"),
      field(t("option.players"), select({ name: "players" }, between(players))),
      field(t("option.mode"), select({ name: "mode", "data-rule": "rated" }, modes)),
      field(t("option.turn_seconds"), select({ name: "turn_seconds" }, clocks, 86400)),
    ),
  );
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
