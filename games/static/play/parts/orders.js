// Standing orders, made by ranking one's hand.

import { call } from "../api.js";
import { fill, h, toast } from "../dom.js";
import { t } from "../i18n.js";
import { card, cardName, inDeckOrder, rules } from "./cards.js";
import { button, checkbox, field, form, select, submit } from "./forms.js";

export function ordersInWords(orders) {
  const parts = orders && [
    orders.prefer.map((entry) => cardName(entry.card)).join(" › "),
    orders.play_forced && t("forcedShort"),
    orders.autopilot && `${t("autopilot")}: ${t(`bot.${orders.autopilot}`)}`,
  ];
  return parts?.filter(Boolean).join(" · ") || t("noOrders");
}

export function ordersEditor(game, refresh) {
  const { orders, hand, hand_version } = game.you;
  const path = `/games/${game.id}/orders`;
  let prefer = structuredClone(orders?.prefer ?? []);
  const ranking = h("div");

  const change = (next) => {
    prefer = next;
    draw();
  };
  const moved = (index, to) =>
    prefer.toSpliced(index, 1).toSpliced(Math.max(to, 0), 0, prefer[index]);

  function row(entry, index) {
    const name = cardName(entry.card);
    const bound = (key, placeholder) =>
      h("input", {
        type: "number",
        min: 0,
        max: rules.max_total,
        value: entry[key],
        placeholder,
        "aria-label": t(key, { card: name }),
        oninput: ({ target }) => (entry[key] = target.value ? Number(target.value) : undefined),
      });
    const tool = (sign, key, next) =>
      button(sign, () => change(next()), {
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
      tool("✕", "unrank", () => prefer.toSpliced(index, 1)),
    );
  }

  function draw() {
    const unranked = inDeckOrder([...new Set(hand)]).filter(
      (name) => !prefer.some((e) => e.card === name),
    );
    const add = (...names) => change([...prefer, ...names.map((name) => ({ card: name }))]);
    const pick = (name) =>
      card(name, "button", {
        type: "button",
        "aria-label": t("rank", { card: cardName(name) }),
        onclick: () => add(name),
      });
    const rest = () => add(...rules.timeout_order.filter((name) => unranked.includes(name)));
    fill(
      ranking,
      [
        prefer.length > 0 && [
          h("small", {}, t("boundsHint")),
          h("ol.ranking", {}, prefer.map(row)),
        ],
        unranked.length > 0 && [
          h("p.open-hand", {}, unranked.map(pick)),
          button(t("rankTheRest"), rest),
        ],
      ],
      "button.card",
      "li:last-child button",
    );
  }

  async function save(fields) {
    const until = fields.keep ? "game_end" : "new_hand";
    const options = { play_forced: Boolean(fields.forced), autopilot: fields.autopilot || null };
    await call("PUT", path, { prefer, until, hand_version, ...options }).finally(refresh);
    toast(t("saved"));
  }

  const pilots = [
    ["", t("off")],
    ...rules.bots.map((level) => [level, t(`bot.${level}`) || level]),
  ];
  draw();
  return form(
    save,
    h("p", {}, t("ordersHint")),
    ranking,
    checkbox(t("forced"), "forced", orders?.play_forced ?? true),
    checkbox(t("keepRanking"), "keep", orders?.until === "game_end"),
    field(
      t("autopilot"),
      select({ name: "autopilot" }, pilots, orders?.autopilot),
      t("autopilotHint"),
    ),
    h(
      "p.row",
      {},
      submit(t("saveOrders")),
      orders && button(t("clearOrders"), () => call("DELETE", path).then(refresh)),
    ),
  );
}
