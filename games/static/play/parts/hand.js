import { h, toast } from "../dom.js";
import { t } from "../i18n.js";
import { card, cardInfo, cardName, rules } from "./cards.js";

/** The player's cards. `sending` is the card on its way to the service, if there is one. */
export function hand(game, sending, onPlay) {
  const myTurn = game.turn?.seat === game.you.seat && !game.paused;
  const items = game.you.hand.map((name, index) => {
    const makes = game.total + (cardInfo(name).value ?? 0);
    const tooHigh = myTurn && !game.you.legal.includes(name);
    const whyNot = tooHigh
      ? t("wouldMake", { total: makes, max: rules.max_total })
      : !myTurn && t(game.paused ? "paused" : "error.not_your_turn");
    // After a bot's instant reply, a double click or a held key would play a second card.
    const onclick = (event) =>
      whyNot ? toast(whyNot) : event.detail < 2 && !sending && onPlay(name);
    const attributes = {
      "aria-label": whyNot ? `${cardName(name)}. ${whyNot}` : cardName(name),
      "aria-disabled": Boolean(whyNot || sending) && "true",
      "data-key": `card ${index}`,
      onclick,
      onkeydown: (event) => event.repeat && event.key === "Enter" && event.preventDefault(),
    };
    const leaving = name === sending && index === game.you.hand.indexOf(name);
    return h(
      `li.${tooHigh ? "too-high" : ""}.${leaving ? "sending" : ""}`,
      {},
      card(name, "button", attributes),
      tooHigh && h("span.why", { "aria-hidden": "true" }, t("makes", { total: makes })),
    );
  });
  return h("ul.hand", { "aria-label": t("yourHand") }, items);
}
