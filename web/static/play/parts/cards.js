// Drawing the cards. Their names and effects come from GET /rules.

import { call } from "../api.js";
import { h } from "../dom.js";
import { language } from "../i18n.js";
import { must } from "../must.js";

/** @type {Schema["Rulebook"]} */
export let rules;

export async function loadRules() {
  // No token, so that it matches the page's preload.
  rules ??= await call("GET", "/rules", undefined, { token: null });
}

/** @param {Card} card */
export const cardInfo = (card) => must(rules.cards.find((info) => info.card === card));
/** @param {Card} card */
export const cardName = (card) => cardInfo(card).name[language()];
/** @param {Card} card */
export const cardEffect = (card) => cardInfo(card).effect[language()];
/** @param {Card[]} cards */
export const inDeckOrder = (cards) =>
  rules.cards.flatMap((info) => cards.filter((card) => card === info.card));

/** @type {Partial<Record<Card, string>>} */
const SIGNS = { draw1: "+1", draw2: "+2", total21: "=21", total10: "=10", total0: "=0" };
/** @type {Partial<Record<Card, string>>} */
const PICTURES = {
  pass: "M3 12h17M13 5l7 7-7 7",
  skip: "M3 17C5 4 18 4 21 16M22 10l-1 6-5.500-2.500M12 17v.1",
  reverse: "M4 8h15M15 3.500 19.500 8 15 12.500M20 16H5M9 11.500 4.500 16 9 20.500",
  redeal:
    "M2 7h4c6 0 5 10 11 10h4M2 17h4c6 0 5-10 11-10h4M18 3.500 21.500 7 18 10.500M18 13.500l3.500 3.500-3.500 3.500",
  killer: "M8 21v-4C1 13 4 3 12 3s11 10 4 14v4zM9 11v1M15 11v1M12 18.500V21",
};

/** @param {string} path */
export const picture = (path) =>
  h("svg", { viewBox: "0 0 24 24", "aria-hidden": "true" }, h("path", { d: path }));

/**
 * Return a card's face. Pass "button" and its attributes to make one that can be pressed.
 * @param {Card} name @param {"span" | "button"} tag @param {Attributes} attributes
 */
export function card(name, tag = "span", attributes = { role: "img" }) {
  const { kind } = cardInfo(name);
  const sign = PICTURES[name] ? picture(PICTURES[name]) : !SIGNS[name] && name;
  // The corner and a joker's sign are drawn by CSS, so that a card's only text is its name.
  return h(
    `${tag}.card.${kind}.${/\S{6} \S{4}/.test(cardName(name)) ? "two-lines" : ""}`,
    { "aria-label": cardName(name), title: cardEffect(name), "data-card": name, ...attributes },
    h("span.sign", { "data-sign": SIGNS[name] }, sign),
    kind === "joker" &&
      h(`span.caption.${/\S{8}/.test(cardName(name)) ? "long" : ""}`, {}, cardName(name)),
  );
}

export const back = () => h("span.card.back");
