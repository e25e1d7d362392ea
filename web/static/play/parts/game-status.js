// How a game stands for the reader, as facts and in words.

import { h } from "../dom.js";
import { countdown, listed, t } from "../i18n.js";
import { outcome } from "./story.js";
import { seatNames } from "./table.js";

/** @param {Game} game */
export const waitsForMe = (game) =>
  Boolean(game.turn?.deadline) && game.turn?.seat === game.you?.seat;

/**
 * Return a countdown to the end of the turn, or of the tournament round if that comes first.
 * @param {Game} game
 */
export function timeLeft({ turn, tournament }) {
  const [deadline, roundEnd] = [turn?.deadline, tournament?.round_ends_at];
  if (!deadline || !roundEnd || Date.parse(deadline) <= Date.parse(roundEnd))
    return countdown(deadline);
  return h("span", {}, t("roundEndsFirst"), " ", countdown(roundEnd));
}

/** @param {Game} game */
export const unreadMessages = (game) => game.you?.unread_messages ?? game.unread_messages ?? 0;

/** @param {Game} game */
export const isOverForMe = ({ finished_at, you, seats }) =>
  Boolean(finished_at || (you && !seats[you.seat].lives));

/** Return whether the reader's next missed turn puts them out. @param {Game} game */
export const lastChance = (game) =>
  Boolean(game.turn && game.you) &&
  !isOverForMe(game) &&
  game.seats[game.you?.seat ?? 0].misses >= game.clock.max_misses - 1;

/** @param {Game} game @param {Set<string | null>} rematches */
export const invitationInWords = ({ id, creator }, rematches) =>
  rematches.has(id) ? t("rematch.asked", { names: creator }) : t("invitedBy", { name: creator });

/**
 * Return the number of free seats, not counting those that are held for invited players.
 * @param {Game} game
 */
export const freeSeats = (game) =>
  Math.max(game.rules.players - game.seats.length - game.invited.length, 0);

/** @param {Game} game */
export function statusInWords(game) {
  const names = seatNames(game.seats);
  if (game.status === "open") {
    if (game.you && !game.creator) return t("lookingForOpponents");
    const count = freeSeats(game);
    return count ? t("seatsFree", { count }) : t("turnOf", { name: listed(game.invited) });
  }
  if (!game.turn) return outcome(game, names);
  if (game.paused) return t("paused");
  return waitsForMe(game) ? t("yourTurn") : t("turnOf", { name: names[game.turn.seat] });
}

/**
 * Return a phrase for how the reader is doing, or "" if the game's status says enough.
 * @param {Game} game
 */
export function myStanding(game) {
  const me = game.you && game.version > 0 && game.seats[game.you.seat];
  if (!me || me.place === 1 || game.tournament?.stalled.includes(me.seat)) return "";
  if (me.out_by && (me.out_by !== "lives" || !me.place)) return t(`outBy.${me.out_by}`);
  if (me.place) return t("youCame", { place: me.place, count: game.seats.length });
  if (!game.turn) return "";
  if (lastChance(game)) return t("lastChance");
  return me.misses ? t("youMissed", { count: me.misses }) : t("livesLeft", { count: me.lives });
}
