// The options of a game, in the forms for one game and for a tournament.

import { h } from "../dom.js";
import { duration, t, tIfAny } from "../i18n.js";
import { must } from "../must.js";
import { card, cardName, rules } from "./cards.js";
import { between, button, checkbox, field, folded, REPEATS, select } from "./forms.js";

const UNITS = { days: 86400, hours: 3600, minutes: 60, seconds: 1 };
/** The times for a turn that take one tap to choose. */
export const PACES = [60, 3600, 86400, 259200];
const MOST_OF_A_CARD = 20;
const DURATIONS = /** @type {const} */ (["turn_seconds", "reserve_seconds", "refill_seconds"]);

/**
 * @param {"lives" | "hand_size" | "max_misses"} name @param {Schema["Range"]} range
 */
const number = (name, range) =>
  field(t(`option.${name}`), select({ name }, between(range), range.default));

/** @param {"mode" | "visibility"} name */
export function choiceField(name) {
  const { values, default: chosen } = rules.options[name];
  return field(
    t(`option.${name}`),
    select(
      { name },
      values.map((value) => [value, tIfAny(`${name}.${value}`)]),
      chosen,
    ),
    t(`${name}.hint`),
  );
}

/**
 * Return a field for a duration: a number, with a choice of unit beside it.
 * @param {typeof DURATIONS[number] | "round_seconds" | "seconds"} name @param {Schema["Range"]} range
 */
export function durationField(name, range) {
  const label = t(`option.${name}`);
  const units = Object.entries(UNITS).map(([unit, size]) => [
    size,
    t(/** @type {keyof typeof UNITS} */ (unit)),
  ]);
  const required = name !== "round_seconds";
  const amount = { name, type: "number", min: 0, step: "any", required, "aria-label": label };
  const limits = { "data-min": duration(range.min), "data-max": duration(range.max) };
  const errors = {
    "data-for": `clock.${name} game.clock.${name}`,
    "data-rule": "range",
    ...limits,
  };
  return h(
    "fieldset.field",
    {},
    h("legend", {}, label),
    h(
      "span.pair",
      {},
      h("input", { ...amount, ...errors, value: must(range.default) / UNITS.days }),
      select({ name: `${name}_unit`, "aria-label": t("unitOf", { label }) }, units),
    ),
  );
}

/** @param {typeof DURATIONS[number]} name */
const clockField = (name) => durationField(name, rules.clock[name]);

/** Return a card of the house deck, with its counter. @param {Schema["CardInfo"]} cardInfo */
function counter({ card: name, count }) {
  const values = { card: cardName(name) };
  const amount = h("input", {
    name: `count_${name}`,
    type: "number",
    min: 0,
    max: MOST_OF_A_CARD,
    required: true,
    value: count,
    "aria-label": t("countOf", values),
  });
  /** @param {string} sign @param {Phrase} label @param {Action} step */
  const key = (sign, label, step) =>
    button(sign, step, { ...REPEATS, "aria-label": t(label, values) });
  const [less, more] = [
    key("−", "oneFewer", () => amount.stepDown()),
    key("+", "oneMore", () => amount.stepUp()),
  ];
  return h("li", {}, card(name), h("span.counter", {}, less, amount, more));
}

/** Return the house deck's counters, under their sum. An error about the deck is shown there. */
function deckFields() {
  const list = h("ul.counters", {}, rules.cards.map(counter));
  const sum = h("output", { tabindex: -1, "data-for": "deck game.deck", "data-rule": "deck" });
  function show() {
    const count = [...list.querySelectorAll("input")].reduce(
      (all, { value }) => all + Number(value),
      0,
    );
    sum.dataset.count = String(count);
    sum.textContent = t("cardCount", { count });
  }
  for (const type of ["click", "input", "change"]) list.addEventListener(type, show);
  show();
  return folded(
    t("houseDeck"),
    h("p.quiet", {}, t("houseDeckHint")),
    h("div.field", {}, h("b", {}, sum)),
    list,
  );
}

/**
 * Return buttons for the usual times for a turn. They fill in `exact`, which is the field that is
 * sent, and they follow it when it is changed by hand.
 * @param {HTMLElement} exact
 */
function paceButtons(exact) {
  const [amount, unit] = /** @type {Control[]} */ ([...exact.querySelectorAll("[name]")]);
  const legend = h("legend");
  /** @param {number} seconds */
  function choose(seconds) {
    [amount.value, unit.value] = [String(seconds / unitOf(seconds)), String(unitOf(seconds))];
    amount.dispatchEvent(new Event("change", { bubbles: true }));
  }
  const buttons = PACES.map((seconds) => button(duration(seconds), () => choose(seconds), REPEATS));
  function show() {
    const seconds = Number(amount.value) * Number(unit.value);
    legend.textContent = t("turnTakes", { time: duration(seconds) });
    buttons.forEach((each, n) => each.setAttribute("aria-pressed", String(PACES[n] === seconds)));
  }
  exact.addEventListener("change", show);
  show();
  const hint = h("small", {}, t("pace.hint"));
  return h("fieldset.field", {}, legend, h("span.choices", {}, buttons), hint);
}

/** @param {...Child} more what else goes under "More options" */
export function optionFields(...more) {
  const { lives, hand_size } = rules.options;
  const breaks = [
    ["", t("breaksAuto")],
    ["on", t("on")],
    ["off", t("off")],
  ];
  const turn = clockField("turn_seconds");
  return [
    paceButtons(turn),
    h("div.field", {}, checkbox(t("option.rated"), "rated"), h("small", {}, t("rated.hint"))),
    folded(
      t("moreOptions"),
      h(
        "div.fields",
        {},
        choiceField("mode"),
        turn,
        number("lives", lives),
        number("hand_size", hand_size),
        clockField("reserve_seconds"),
        clockField("refill_seconds"),
        number("max_misses", rules.clock.max_misses),
        field(t("option.breaks"), select({ name: "breaks" }, breaks)),
      ),
      checkbox(t("allowAutopilot"), "autopilot", true),
      more,
    ),
    deckFields(),
  ];
}

/** @param {Fields} fields @param {string} name of a number that has a unit beside it */
export const secondsIn = (fields, name) =>
  Math.round(Number(fields[name]) * Number(fields[`${name}_unit`]));

/** @param {Fields} fields @returns {Schema["GameOptions"]} */
export function optionsIn(fields) {
  const counts = rules.cards.map(({ card }) => [card, Number(fields[`count_${card}`])]);
  const ownDeck = counts.some(([, count], index) => count !== rules.cards[index].count);
  return {
    mode: /** @type {Schema["GameOptions"]["mode"]} */ (fields.mode),
    lives: Number(fields.lives),
    hand_size: Number(fields.hand_size),
    rated: Boolean(fields.rated),
    autopilot: Boolean(fields.autopilot) && !fields.rated,
    deck: ownDeck ? Object.fromEntries(counts) : null,
    clock: {
      ...Object.fromEntries(DURATIONS.map((name) => [name, secondsIn(fields, name)])),
      max_misses: Number(fields.max_misses),
      breaks: { on: true, off: false }[fields.breaks],
    },
  };
}

/**
 * Return a `.catch` handler that moves an error to the "Rated" checkbox, if it is about an option
 * that a rated game cannot have.
 * @param {Fields} fields
 */
export const blameRating = (fields) => (/** @type {Failure} */ problem) => {
  const error = problem.errors?.[0];
  if (fields.rated && error && /^(game\.)?(mode|lives|hand_size|deck|bots)$/.test(error.field))
    error.field = "rated";
  throw problem;
};

/**
 * Give a control the value with which it counts as not edited.
 * @param {Element} parent @param {string} name @param {string | number | boolean} value
 */
function preset(parent, name, value) {
  const control = /** @type {Control} */ (must(parent.querySelector(`[name="${name}"]`)));
  if (control.type === "checkbox") control.defaultChecked = Boolean(value);
  else if (!control.options) control.defaultValue = String(value);
  else
    for (const option of control.options) option.defaultSelected = option.value === String(value);
  control.dispatchEvent(new Event("change", { bubbles: true }));
}

/** Return the largest unit in which a duration is a whole number. @param {number} seconds */
const unitOf = (seconds) => must(Object.values(UNITS).find((size) => seconds % size === 0));

/**
 * @param {Element} parent @param {string} name @param {number | null} seconds
 */
export function setDuration(parent, name, seconds) {
  const unit = unitOf(seconds ?? 0);
  preset(parent, name, seconds === null ? "" : seconds / unit);
  preset(parent, `${name}_unit`, unit);
}

/** Fill in `optionFields` from a tournament's games. @param {Element} parent @param {Schema["TournamentGames"]} game */
export function setOptions(parent, { clock, deck, ...plain }) {
  const values = { ...plain, max_misses: clock.max_misses, breaks: clock.breaks ? "on" : "off" };
  for (const [name, value] of Object.entries(values))
    if (parent.querySelector(`[name="${name}"]`)) preset(parent, name, value);
  for (const name of DURATIONS) setDuration(parent, name, clock[name]);
  for (const [card, count] of Object.entries(deck ?? {})) preset(parent, `count_${card}`, count);
}
