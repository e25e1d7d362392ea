// A ranking as a list, in which each card can be given the totals at which it may be played.

import { h } from "../dom.js";
import { t } from "../i18n.js";
import { card, cardName, rules } from "./cards.js";
import { button } from "./forms.js";

/** @param {OrdersEditor} orders @param {(change: Partial<Draft>) => void} typed */
export function rankingList(orders, typed) {
  const prefer = () => orders.current().prefer;
  /** @param {number} index */
  const without = (index) => prefer().filter((_, other) => other !== index);
  /** @param {number} index @param {number} to */
  function moved(index, to) {
    const rest = without(index);
    rest.splice(Math.max(to, 0), 0, prefer()[index]);
    return rest;
  }

  /** @param {Schema["Preference"]} entry @param {number} index */
  function row(entry, index) {
    const name = cardName(entry.card);
    /** @param {"min_total" | "max_total"} key @param {number} placeholder */
    const bound = (key, placeholder) =>
      h("input", {
        type: "number",
        min: 0,
        max: rules.max_total,
        value: entry[key],
        placeholder,
        "aria-label": t(key, { card: name }),
        oninput({ target }) {
          const entries = structuredClone(prefer());
          entries[index][key] = target.value ? Number(target.value) : undefined;
          typed({ prefer: entries });
        },
        "data-key": `${key} ${index}`,
        "data-for": `prefer.${index} prefer.${index}.${key}`,
        "data-rule": "bounds",
      });
    /** @param {string} sign @param {Phrase} key @param {() => Draft["prefer"]} next */
    const tool = (sign, key, next) =>
      button(sign, () => orders.edit({ prefer: next() }), {
        "aria-label": t(key, { card: name }),
        "data-key": `${key} ${entry.card}`,
      });
    return h(
      "li",
      {},
      card(entry.card),
      h("span.bounds", {}, bound("min_total", 0), "–", bound("max_total", rules.max_total)),
      tool("↑", "moveUp", () => moved(index, index - 1)),
      tool("↓", "moveDown", () => moved(index, index + 1)),
      tool("✕", "unrank", () => without(index)),
    );
  }

  if (!prefer().length) return h("p.quiet", {}, t("rankFirst"));
  return [h("small", {}, t("boundsHint")), h("ol.ranking", {}, prefer().map(row))];
}
