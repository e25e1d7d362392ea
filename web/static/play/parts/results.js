// The end of a game: the places, how each player went out, and what it did to their rating.

import { h } from "../dom.js";
import { t } from "../i18n.js";
import { panel } from "./forms.js";
import { avatar, playerRow, profileLink } from "./player.js";
import { ratingChange } from "./rating.js";
import { seatNames } from "./table.js";

/** @param {Game} game */
export const awaitsRating = (game) =>
  game.rated && game.status === "finished" && game.seats[0].rating_change === null;

/** Return whether it looks as if someone left without playing a card. @param {Game} game */
const leftUnplayed = ({ seats }) =>
  seats.some(({ place, rating_change }) => place === 1 && rating_change === 0) &&
  seats.some(({ out_by }) => out_by && out_by !== "lives");

/** @param {Game} game */
export function results(game) {
  if (game.status !== "finished") return null;
  const names = seatNames(game.seats);
  const stalled = game.tournament?.stalled ?? [];
  /** In a tournament, someone who stalled is last whatever their cards did. @param {Seat} each */
  const merit = (each) => (stalled.includes(each.seat) ? game.seats.length + 1 : (each.place ?? 0));
  const seats = game.seats.map((each) => ({
    ...each,
    place: 1 + game.seats.filter((other) => merit(other) < merit(each)).length,
  }));
  /** @param {Seat} seat */
  const row = ({ seat, player, place, lives, out_by, rating_change }) =>
    h(
      "li",
      { value: place, "aria-current": seat === game.you?.seat && "true" },
      h("b.rank", {}, place),
      playerRow(
        avatar(names[seat], seat),
        player ? profileLink(player, game.id) : names[seat],
        stalled.includes(seat)
          ? t("whyOut.stalled")
          : out_by
            ? t(`went.${out_by}`) || t("out")
            : t("livesLeft", { count: lives }),
      ),
      rating_change !== null && h("b", { title: t("rating") }, ratingChange(rating_change)),
    );
  return panel(
    t(game.rated ? "results.rated" : "results"),
    h("ol.items.standings", {}, seats.sort((a, b) => a.place - b.place).map(row)),
    leftUnplayed(game) && h("small", {}, t("rating.unplayed")),
    awaitsRating(game) && h("p.quiet", { role: "status" }, t("rating.soon")),
  );
}
