import "./browser.mjs";
import assert from "node:assert/strict";
import { test } from "node:test";
import { after, PLAYING } from "../../web/static/play/hand-mode.js";
import { reachInWords } from "../../web/static/play/parts/orders.js";
import { loadDeck } from "./support.mjs";

await loadDeck();

const ranking = (...cards) => cards.map((card) => ({ card }));
const cardsOf = ({ draft }) => draft.prefer.map(({ card }) => card);
const tap = (card, copy = 0) => ({ type: "tap", card, copy });
const table = (mayPropose) => ({ type: "table", mayPropose });
const run = (state, you, ...events) => events.reduce((now, event) => after(now, event, you), state);

const YOU = { hand_version: 1, orders: null, last_prefer: null };
const emptied = { prefer: [], play_forced: true, until: "new_hand", autopilot: null };
const DEALT = { hand_version: 2, orders: emptied, last_prefer: ranking("7", "1") };
const STATES = {
  playing: PLAYING,
  proposed: run(PLAYING, YOU, { type: "propose" }),
  ranking: run(PLAYING, YOU, { type: "rank" }, tap("5"), tap("2")),
};

// For each event, the mode that it leads to from `playing`, `proposed` and `ranking`.
const EVENTS = [
  ["Rank my cards", { type: "rank" }, YOU, "ranking ranking ranking"],
  ["Rank for me", { type: "propose" }, YOU, "proposed proposed proposed"],
  ["an edit", { type: "edit", change: { until: "game_end" } }, YOU, "ranking ranking ranking"],
  ["a tap", tap("3"), YOU, "playing ranking ranking"],
  ["Cancel", { type: "cancel" }, YOU, "playing playing playing"],
  ["saving", { type: "saved" }, YOU, "playing playing playing"],
  ["someone's move", table(true), YOU, "playing proposed ranking"],
  ["my turn", table(false), YOU, "playing proposed ranking"],
  ["a deal", table(true), DEALT, "proposed proposed proposed"],
  ["a deal on my turn", table(false), DEALT, "playing proposed proposed"],
  ["a deal without orders", table(true), { ...YOU, hand_version: 2 }, "playing proposed proposed"],
  ["orders from another tab", table(true), { ...YOU, orders: emptied }, "playing proposed ranking"],
];

for (const [name, event, you, modes] of EVENTS)
  test(`${name} leads to the right mode from each mode`, () => {
    const states = Object.values(STATES).map((state) => after(state, event, you));
    assert.equal(states.map(({ mode }) => mode).join(" "), modes);
    for (const { mode, draft } of states)
      assert.equal(draft?.hand_version, mode === "playing" ? undefined : you.hand_version);
  });

test("the proposal for a new hand stays when the turn arrives, so a tap ranks", () => {
  const state = run(PLAYING, DEALT, table(true), table(false), tap("4"));
  assert.deepEqual([state.mode, cardsOf(state)], ["ranking", ["4"]]);
});

test("a proposal that was cancelled is not made again for the same hand", () => {
  const state = run(PLAYING, DEALT, table(true), { type: "cancel" }, table(true));
  assert.equal(state.mode, "playing");
  assert.equal(after(state, table(true), { ...DEALT, hand_version: 3 }).mode, "proposed");
});

test("tapping every card of a hand with pairs ranks them all", () => {
  const state = run(STATES.ranking, YOU, tap("5", 1), tap("2", 1), tap("2", 2), tap("skip"));
  assert.deepEqual(cardsOf(state), ["5", "2", "skip"]);
});

test("tapping the same card again takes it out, and once more puts it last", () => {
  const without = run(STATES.ranking, YOU, tap("5", 1), tap("5"));
  assert.deepEqual(cardsOf(without), ["2"]);
  assert.deepEqual(cardsOf(run(without, YOU, tap("5"), tap("5", 1))), ["2", "5"]);
});

test("a deal keeps the order of the draft that it overtakes", () => {
  const cards = cardsOf(after(STATES.ranking, table(true), DEALT));
  assert.ok(cards.indexOf("5") < cards.indexOf("2"));
});

test("the screen says how far the orders reach", () => {
  const said = (prefer, autopilot) => reachInWords({ prefer, autopilot }, ["2", "2", "5"]);
  assert.match(said(ranking("5", "2")), /^All your cards are ranked\. [^.]+\.$/);
  assert.match(said([{ card: "5", max_total: 0 }, { card: "2" }]), /^All.*waits for you/);
  assert.match(said(ranking("2", "7")), /^You have ranked 2 of your 3 cards.*waits for you/);
  assert.match(said(ranking("7")), /^None of your cards is ranked.*waits for you/);
  assert.match(said([], "steady"), /autopilot plays/);
});
