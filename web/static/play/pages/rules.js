// The rules, each with a picture of it, and then every card.

import { fill, h } from "../dom.js";
import { t } from "../i18n.js";
import { card, cardEffect, cardName, rules } from "../parts/cards.js";
import { panel } from "../parts/forms.js";
import { hearts, total } from "../parts/table.js";
import { session } from "../session.js";

/** @param {"play" | "bust" | "round" | "win"} name @param {...Child} picture */
const step = (name, ...picture) =>
  h(
    "li",
    {},
    h("div.example", { "aria-hidden": "true" }, picture),
    h("h2", {}, t(`rule.${name}`)),
    h("p", {}, t(`how.${name}`)),
  );

/** @param {number} lives */
const life = (lives) => hearts({ seat: 0, lives }, 5);

/** @param {Schema["CardInfo"]} cardInfo */
const numberCard = ({ card: name, count }) => h("li", {}, card(name), `${count}×`);

/** @param {Schema["CardInfo"]} cardInfo */
const joker = ({ card: name, count }) =>
  h(
    "li",
    {},
    card(name),
    h(
      "span",
      {},
      h("b", {}, cardName(name)),
      " ",
      cardEffect(name),
      h("small", {}, t("inTheDeck", { count })),
    ),
  );

/** @param {PageContext} context */
export default async function rulesPage({ root }) {
  /** @param {Schema["CardInfo"]["kind"]} wanted */
  const cards = (wanted) => rules.cards.filter(({ kind }) => kind === wanted);
  const steps = h(
    "ol.steps",
    {},
    step("play", total(15), "+", card("4"), "=", total(19)),
    step("bust", total(19), card("3"), card("5"), "→", life(4)),
    step("round", card("2"), "→", h("span.losers", {}, life(4), life(3))),
    step("win", h("span.losers", {}, life(0), life(0)), "★", life(2)),
  );
  const slow = /** @type {const} */ (["slow", "orders", "quick"]);
  const tryIt = h("a.button.primary.wide", { href: session.get() ? "#/bots" : "#/" }, t("tryIt"));
  fill(
    root,
    h(
      "div.lists",
      {},
      h("h1", {}, t("howToPlay")),
      h("section.panel", {}, h("p", {}, h("b", {}, t("aim"))), steps, tryIt),
      panel(
        t("numberCards"),
        h("p", {}, t("numberCards.hint")),
        h("ul.stacks", {}, cards("number").map(numberCard)),
      ),
      panel(t("jokers"), h("ul.deck", {}, cards("joker").map(joker))),
      panel(
        t("goodToKnow"),
        slow.map((name) => h("p", {}, t(`how.${name}`))),
      ),
    ),
  );
}
