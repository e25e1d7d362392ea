// The controls for standing orders: a bar under the hand, and a folded panel below the table.

import { fill, h } from "../dom.js";
import { t } from "../i18n.js";
import { must } from "../must.js";
import { cardName, rules } from "./cards.js";
import { button, checkbox, field, form, select, submit } from "./forms.js";
import { rankingList } from "./ranking.js";

/** @param {You} you */
export function ordersInWords({ orders, hand }) {
  const held = orders?.prefer.filter(({ card }) => hand.includes(card)) ?? [];
  const parts = orders && [
    held.map(({ card }) => cardName(card)).join(" › "),
    orders.play_forced && t("forcedShort"),
    orders.autopilot && `${t("autopilot")}: ${t(`bot.${orders.autopilot}`)}`,
  ];
  return parts?.filter(Boolean).join(" · ") || t("noOrders");
}

/**
 * Say how far some orders reach with this hand.
 * @param {Schema["Orders"]} orders @param {Card[]} hand
 */
export function reachInWords({ prefer, autopilot }, hand) {
  const held = prefer.filter(({ card }) => hand.includes(card));
  const ranked = hand.filter((name) => held.some(({ card }) => card === name)).length;
  const ranges = held.some(({ min_total, max_total }) => min_total || max_total != null);
  const extent = ranked === 0 ? "none" : ranked < hand.length ? "some" : "all";
  const rest = autopilot ? "autopilot" : extent === "none" ? "waits" : "mayWait";
  const complete = extent === "all" && !ranges;
  const sentences = [
    t(`reach.${extent}`, { ranked, held: hand.length }),
    !complete && t(`reach.${rest}`),
  ];
  return sentences.filter(Boolean).join(" ");
}

/** Return the heading that marks the hand as being ranked. @param {OrdersEditor} orders */
export const rankingHeading = (orders) =>
  h(
    "p.ranking-heading",
    { "data-unsaved": orders.isUnsaved() },
    h(
      "b",
      {},
      t(
        orders.state.mode === "ranking"
          ? "rankingMode"
          : orders.state.afterADeal
            ? "rankNewHand"
            : "rankingProposal",
      ),
    ),
    " ",
    t(orders.state.mode === "ranking" ? "tapToRank" : "tapToRankYourself"),
  );

/** @param {OrdersEditor} orders */
export function ordersBar(orders) {
  const [{ mode, draft }, you] = [orders.state, must(orders.live.view.you)];
  const propose = button(t(draft?.prefer.length ? "rankTheRest" : "rankForMe"), () =>
    orders.send({ type: "propose" }),
  );
  if (orders.saving) return h("div.orders-bar.draft", {}, h("p", { role: "status" }, t("saving")));
  if (draft) {
    const saveText = t(orders.canPlay() ? "saveAndPlay" : "useRanking");
    return h(
      "div.orders-bar.draft",
      {},
      h(
        "p.row",
        {},
        draft.prefer.length > 0 && button(saveText, () => orders.save(), { class: "primary" }),
        mode === "ranking" && propose,
        button(t("discardDraft"), () => orders.send({ type: "cancel" })),
      ),
      h(
        "p",
        {},
        draft.prefer.length ? reachInWords(draft, you.hand) : t("equalCards"),
        orders.canPlay() && draft.prefer.length > 0 && ` ${t("playsAtOnce")}`,
      ),
    );
  }
  const inForce =
    you.orders && (you.orders.prefer.length || you.orders.autopilot) ? you.orders : null;
  // Someone who has never played a card, or never given orders, is told how.
  if (you.orders) localStorage.setItem("knows orders", "yes");
  const lesson = orders.canPlay()
    ? !localStorage.getItem("knows playing") && h("b", {}, t("tapToPlay"))
    : !localStorage.getItem("knows orders") && t("how.orders");
  return h(
    "div.orders-bar",
    {},
    h(
      "p.row",
      {},
      button(t("rankInstead"), () => orders.send({ type: "rank" })),
      inForce ? button(t("clearOrders"), () => orders.clear()) : propose,
    ),
    h("p", {}, inForce ? h("b", {}, reachInWords(inForce, you.hand)) : lesson),
  );
}

/**
 * Return the panel for a ranking's ranges and the autopilot. It edits the same draft as the hand.
 * @param {OrdersEditor} orders
 */
export function ordersPanel(orders) {
  const [inForce, editor] = [h("small"), h("div")];
  const element = h("details.panel", {}, h("summary", {}, t("moreOrders"), inForce), editor);
  let [drawn, typing] = ["", false];

  /**
   * Apply a change that was typed in this panel. The panel already shows it, so it is not redrawn.
   * @param {Partial<Draft>} change
   */
  function typed(change) {
    typing = true;
    orders.edit(change);
    typing = false;
  }

  function drawEditor() {
    const draft = orders.current();
    const pilots = rules.bots.map((level) => [level, t(`bot.${level}`) || level]);
    const pilot = select({ name: "autopilot" }, [["", t("off")], ...pilots], draft.autopilot);
    const switches = h(
      "div",
      {},
      checkbox(t("forced"), "forced", draft.play_forced),
      checkbox(t("keepRanking"), "keep", draft.until === "game_end"),
      orders.live.view.autopilot && field(t("autopilot"), pilot, t("autopilotHint")),
    );
    const save = submit(t(orders.canPlay() ? "saveAndPlay" : "saveOrders"));
    const whole = form(
      () => orders.save(),
      rankingList(orders, typed),
      switches,
      h("p", {}, save, h("small", {}, t("notUntilSaved"))),
    );
    switches.addEventListener("change", () =>
      typed({
        play_forced: whole.elements.forced.checked,
        until: whole.elements.keep.checked ? "game_end" : "new_hand",
        autopilot: /** @type {BotLevel} */ (pilot.value) || null,
      }),
    );
    fill(editor, whole, "li:last-child button");
  }

  function draw() {
    inForce.textContent = `${t("inForce")}: ${ordersInWords(must(orders.live.view.you))}`;
    const { prefer, play_forced, until, autopilot } = orders.current();
    const contents = JSON.stringify([prefer, play_forced, until, autopilot, orders.canPlay()]);
    if (contents !== drawn && !typing) drawEditor();
    drawn = contents;
  }

  return { element, draw };
}
