// Push is offered once a player has played a card and must wait for another person.

import { fill, h, toast } from "../dom.js";
import { t } from "../i18n.js";
import { ownSubscriptionId, pushIsPossible, switchPushOn } from "../push.js";
import { button } from "./forms.js";
import { isOverForMe, waitsForMe } from "./game-status.js";

/** @param {LiveGame} live */
export function pushOffer(live) {
  const element = h("div");
  /** @type {number | undefined} */
  let arrivedAt;

  async function accept() {
    await switchPushOn().finally(draw);
    toast(t("pushIsOn"));
  }

  function decline() {
    localStorage.setItem("push declined", "yes");
    draw();
  }

  /** @param {Game} game */
  function makesSense(game) {
    /** @param {Move} move */
    const byMe = (move) => move.seat === game.you?.seat && move.by === "player";
    const waitsForAPerson = game.turn && !waitsForMe(game) && game.seats[game.turn.seat].player;
    return (
      waitsForAPerson && !isOverForMe(game) && live.between(arrivedAt ?? 0, game.version).some(byMe)
    );
  }

  function draw() {
    arrivedAt ??= live.view.version;
    const undecided =
      pushIsPossible &&
      Notification.permission !== "denied" &&
      !ownSubscriptionId() &&
      !localStorage.getItem("push declined");
    const buttons = [
      button(t("yesPlease"), accept, { class: "primary" }),
      button(t("noThanks"), decline),
    ];
    fill(
      element,
      undecided &&
        makesSense(live.view) &&
        h("section.panel", {}, h("p", {}, t("pushOffer")), h("p.row", {}, buttons)),
    );
  }

  return { element, draw };
}
