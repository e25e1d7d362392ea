// Moves in words.

import { h } from "../dom.js";
import { listed, t } from "../i18n.js";
import { cardName } from "./cards.js";

function sentence(event, move, names) {
  const many = event.seats ?? event.winners;
  const values = {
    ...event,
    name: names[event.seat ?? event.dealer],
    card: event.card && cardName(event.card),
    names: many && listed(many.map((seat) => names[seat])),
    count: many?.length ?? event.count,
    direction: event.direction && t(event.direction).toLowerCase(),
  };
  const variant = event.reason ?? (event.type === "card_played" ? move.by : "");
  const text = t(`event.${event.type}.${variant}`, values) || t(`event.${event.type}`, values);
  return event.cards?.length ? `${text} (${event.cards.map(cardName).join(", ")})` : text;
}

export function moveInWords(move, names) {
  if (move.kind === "abort") return t("event.abort");
  return move.events
    .map((event) => sentence(event, move, names))
    .filter(Boolean)
    .join(" ");
}

export function storyList(moves, names) {
  const weighty = (move) =>
    move.events.some(({ type }) => type === "life_lost" || type === "player_eliminated");
  return h(
    "ol.story",
    { tabindex: 0, "data-key": "story" },
    moves.map((move) => h(weighty(move) ? "li.weighty" : "li", {}, moveInWords(move, names))),
  );
}

/** What has happened since this seat last played by hand, that move included. */
export function sinceOwnMove(moves, seat) {
  const own = moves.findLastIndex((move) => move.seat === seat && move.by === "player");
  return moves.slice(Math.max(own, 0));
}

export function outcome(game, names) {
  if (!game.winners) return t(`end.${game.end_reason}`) || t("event.abort");
  if (game.winners.includes(game.you?.seat)) return t("youWon");
  const winners = game.winners.map((seat) => names[seat]);
  return t("event.game_finished", { names: listed(winners), count: winners.length });
}
