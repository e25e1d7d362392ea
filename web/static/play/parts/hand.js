import { h, toast } from "../dom.js";
import { ordinal, t } from "../i18n.js";
import { must } from "../must.js";
import { card, cardEffect, cardInfo, cardName, rules } from "./cards.js";

/**
 * Return a card's number in a ranking, counting only the cards held, or 0 if it is not ranked.
 * @param {Schema["Preference"][]} prefer @param {Card[]} held @param {Card} name
 */
export const numberIn = (prefer, held, name) =>
  [...new Set(prefer.map((entry) => entry.card))].filter((c) => held.includes(c)).indexOf(name) + 1;

/**
 * Draw the player's cards. `hand-mode.js` says what a tap does. `past` is the hand at an earlier
 * moment, which cannot be tapped.
 * @param {LiveGame} live @param {OrdersEditor} orders @param {Card[]} [past]
 */
export function hand(live, orders, past) {
  const game = live.view;
  const you = must(game.you);
  const cards = past ?? you.hand;
  const draft = past ? undefined : orders.state.draft;
  const plays = !past && !draft && orders.canPlay();
  const items = cards.map((name, index) => {
    const makes = (game.total ?? 0) + (cardInfo(name).value ?? 0);
    const tooHigh = plays && !you.legal.includes(name);
    const whyNot = tooHigh && t("wouldMake", { total: makes, max: rules.max_total });
    const number = numberIn((draft ?? you.orders)?.prefer ?? [], cards, name);
    function onclick() {
      if (past || live.sending || orders.saving) return;
      if (draft) return orders.send({ type: "tap", card: name, copy: index - cards.indexOf(name) });
      if (!plays) return toast(t("notYetYourTurn"));
      if (whyNot) return toast(whyNot);
      // Focus leaves the cards, so that Enter pressed twice cannot land on another one.
      list.focus({ preventScroll: true });
      localStorage.setItem("knows playing", "yes");
      live.play(name);
    }
    const label = [
      draft ? t("rank", { card: cardName(name) }) : cardName(name),
      whyNot,
      number && t(draft ? "numberInDraft" : "numberInForce", { number }),
    ];
    const attributes = {
      "aria-label": label.filter(Boolean).join(". "),
      "aria-disabled": Boolean(whyNot || !(plays || draft) || live.sending) && "true",
      "data-key": `${draft ? "rank" : "play"} ${index}`,
      onclick,
    };
    const leaving = name === live.sending && index === cards.indexOf(name);
    const unspoken = { "aria-hidden": "true" };
    return h(
      `li.${tooHigh ? "too-high" : ""}.${leaving ? "sending" : ""}`,
      {},
      card(name, "button", attributes),
      tooHigh && h("span.why", unspoken, t("makes", { total: makes })),
      number > 0 && h(`span.${draft ? "drafted" : "in-force"}`, unspoken, ordinal(number)),
    );
  });
  const list = h(
    `ul.hand.${plays ? "plays" : ""}`,
    { "aria-label": t("yourHand"), "data-key": "hand", "data-seat": you.seat, tabindex: -1 },
    items,
  );
  return list;
}

/**
 * Return a list of what each joker in the hand does. A phone has no hover to show that.
 * @param {Card[]} cards
 */
export function jokerEffects(cards) {
  const jokers = [...new Set(cards)].filter((name) => cardInfo(name).kind === "joker");
  /** @param {Card} name */
  const line = (name) => h("li", {}, h("b", {}, cardName(name)), " ", cardEffect(name));
  return jokers.length > 0 && h("ul.effects", {}, jokers.map(line));
}
