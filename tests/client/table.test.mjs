import "./browser.mjs";
import assert from "node:assert/strict";
import { test } from "node:test";
import { proposedRanking } from "../../web/static/play/hand-mode.js";
import { rules } from "../../web/static/play/parts/cards.js";
import { lengthOf, Playback, stepsOf } from "../../web/static/play/playback.js";
import { loadDeck, readRecords } from "./support.mjs";

await loadDeck();

const cardsOf = (ranking) => ranking.map(({ card }) => card);
const ranking = (...cards) => cards.map((card) => ({ card }));

test("the proposal for a first hand is every card, as a timeout would play them", () => {
  assert.deepEqual(cardsOf(proposedRanking([], null)), rules.timeout_order);
});

test("a proposal starts with what was tapped, and keeps the order of the last ranking", () => {
  const cards = cardsOf(proposedRanking(ranking("killer"), ranking("5", "2")));
  assert.equal(cards[0], "killer");
  assert.ok(cards.indexOf("5") < cards.indexOf("2"));
  assert.deepEqual([...cards].sort(), [...rules.timeout_order].sort());
});

function stepsOfAWholeGame() {
  const record = readRecords().sort((a, b) => b.moves.length - a.moves.length)[0];
  const seats = record.players.map((_, seat) => ({ seat, lives: record.rules.lives, cards: 0 }));
  return stepsOf({ rules: record.rules, seats }, record.moves);
}

test("a round's last card is on the pile before the next deal", () => {
  const ends = stepsOfAWholeGame().filter(({ moment }) => moment?.type === "round_won");
  assert.ok(ends.length > 1);
  for (const { position, moment } of ends) {
    assert.ok(position.top_discard);
    assert.equal(position.seats[moment.seats[0]].cards, 0);
  }
});

test("however long the backlog, every step is shown in order for its full time", ({ mock }) => {
  mock.timers.enable({ apis: ["setTimeout"] });
  const [steps, shown] = [stepsOfAWholeGame(), []];
  new Playback((step) => shown.push(step), new AbortController().signal).add(steps);
  for (const [index, step] of steps.entries()) {
    assert.ok(lengthOf(step) >= 900);
    mock.timers.tick(lengthOf(step) - 1);
    assert.equal(shown.length, index + 1);
    mock.timers.tick(1);
  }
  assert.deepEqual(shown, [...steps, undefined]);
});

test("a paused playback waits, also when moves arrive, and goes on a step at a time", ({
  mock,
}) => {
  mock.timers.enable({ apis: ["setTimeout"] });
  const [steps, shown] = [stepsOfAWholeGame(), []];
  const playback = new Playback((step) => shown.push(step), new AbortController().signal);
  playback.add(steps.slice(0, 2));
  playback.pause();
  playback.add(steps.slice(2));
  playback.forward();
  mock.timers.tick(60_000);
  assert.deepEqual(shown, steps.slice(0, 2));
  playback.resume();
  mock.timers.tick(lengthOf(steps[2]));
  playback.skip();
  mock.timers.tick(60_000);
  assert.deepEqual(shown, [...steps.slice(0, 4), undefined]);
});

test("a move that calls the game off is a step, although it has no events", () => {
  const move = { number: 7, kind: "abort", events: [] };
  assert.deepEqual(
    stepsOf({ seats: [] }, [move]).map((step) => step.move),
    [move],
  );
});
