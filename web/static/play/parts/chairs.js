// The table of a game that has not started. Its seats fill up, and its creator can empty each.

import { write } from "../api.js";
import { h } from "../dom.js";
import { t } from "../i18n.js";
import { session } from "../session.js";
import { button } from "./forms.js";
import { freeSeats } from "./game-status.js";
import { isMatched } from "./matching.js";
import { avatar, playerLink } from "./player.js";
import { botsOf } from "./table-tools.js";
import { seatNames } from "./table.js";

/**
 * @param {string} kind @param {Child} face @param {Child} name @param {Child} state
 * @param {Child} removeButton
 */
const chair = (kind, face, name, state, removeButton) =>
  h(`li.${kind}`, {}, face, h("b", {}, name), " ", state && h("small", {}, state), removeButton);

const emptyFace = () => h("span.avatar.free");

/** @param {LiveGame} live */
export function chairs(live) {
  const [game, me] = [live.view, session.get()?.username];
  /** @param {string} name @param {string | false} question @param {() => Promise<unknown>} request */
  const remove = (name, question, request) =>
    me &&
    game.creator === me &&
    name !== me &&
    button("✕", () => (!question || confirm(question)) && request().then(live.refresh), {
      "aria-label": t("removeName", { name }),
      "data-key": `remove ${name}`,
    });
  /** @param {string} name */
  const removePerson = (name) =>
    remove(name, t(game.join_code ? "reallyRemoveAndRelink" : "reallyRemove", { name }), () =>
      write("DELETE", `${live.path}/players/${name}`),
    );
  /** @param {string} name @param {number} seat */
  const removeBot = (name, seat) =>
    remove(name, false, () =>
      write("PATCH", live.path, { bots: botsOf(game.seats.filter((each) => each.seat !== seat)) }),
    );
  const players = game.rules.players - 1;
  const removeSeat = () =>
    players > 1 &&
    remove(t("freeSeat"), players === game.seats.length && t("reallyFillTable"), () =>
      write("PATCH", live.path, { players, seats_reserved: game.seats_reserved }),
    );

  /** @param {string} name @param {number} seat */
  function taken(name, seat) {
    const face = avatar(name, seat);
    if (!game.seats[seat].player) return chair("taken", face, name, null, removeBot(name, seat));
    return chair(
      "taken",
      face,
      playerLink(name, game),
      name === me && t("you"),
      removePerson(name),
    );
  }
  const free = () =>
    isMatched(game)
      ? chair("free.sought", emptyFace(), t("freeSeat"), t("seat.sought"), null)
      : chair(
          "free",
          emptyFace(),
          t("freeSeat"),
          game.seats_reserved && t("seat.reserved"),
          removeSeat(),
        );
  return h(
    "ol.chairs",
    {},
    seatNames(game.seats).map(taken),
    game.invited.map((name) =>
      chair("free", emptyFace(), name, t("seat.invited"), removePerson(name)),
    ),
    Array.from({ length: freeSeats(game) }, free),
  );
}
