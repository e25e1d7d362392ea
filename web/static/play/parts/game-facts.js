// A game's options and its house deck, for someone who reads them.

import { h } from "../dom.js";
import { duration, t } from "../i18n.js";
import { card } from "./cards.js";
import { folded } from "./forms.js";

/**
 * @typedef {Pick<Game, "clock"> & Partial<Pick<Game, "autopilot" | "rated">> &
 *   { rules: Pick<Game["rules"], "mode" | "lives" | "hand_size"> & { deck?: object | null } }} Options
 */

/** @param {Options} game */
const facts = ({ rules, clock, autopilot, rated }) =>
  [
    rated && t("rated"),
    t(`mode.${rules.mode}`),
    t("livesLeft", { count: rules.lives }),
    t("cardCount", { count: rules.hand_size }),
    t("aTurn", { time: duration(clock.turn_seconds) }),
    clock.reserve_seconds && t("withReserve", { time: duration(clock.reserve_seconds) }),
    !clock.breaks && t("noBreaks"),
    rules.deck && t("houseDeck"),
    autopilot === false && t("noAutopilot"),
  ].filter(Boolean);

/** @param {Options} game */
export const optionsInWords = (game) => facts(game).join(" · ");

/** @param {Options} game */
export const optionTags = (game) =>
  h(
    "ul.tags",
    { "aria-label": t("thisGame") },
    facts(game).map((fact) => h("li", {}, fact)),
  );

/** @param {Game} game */
export function deckList({ rules: { deck } }) {
  /** @param {[string, number]} entry */
  const stack = ([name, count]) => h("li", {}, card(/** @type {Card} */ (name)), `${count}×`);
  return deck && folded(t("houseDeck"), h("ul.stacks", {}, Object.entries(deck).map(stack)));
}
