import "./browser.mjs";
import assert from "node:assert/strict";
import { test } from "node:test";
import {
  momentInWords,
  moveInWords,
  outcome,
  summary,
  tableLine,
} from "../../web/static/play/parts/story.js";
import { seatNames } from "../../web/static/play/parts/table.js";
import { loadDeck, readRecords, setLanguage } from "./support.mjs";

await loadDeck();

const NAMES = ["anna", "bram", "cleo"];
const say = (event, by = "player") => moveInWords({ kind: "play", by, events: [event] }, NAMES);

test("a played card says who or what chose it", () => {
  const event = { type: "card_played", seat: 1, card: "skip", total: 7 };
  assert.equal(say(event), "bram played SKIP. Total: 7.");
  assert.equal(say(event, "orders"), "bram played SKIP by orders. Total: 7.");
  assert.equal(say(event, "timeout"), "bram ran out of time, so SKIP was played. Total: 7.");
});

test("drawn cards are named only when the reader may see them", () => {
  const event = { type: "cards_drawn", seat: 0, count: 2 };
  assert.equal(say({ ...event, cards: null }), "anna drew 2 cards.");
  assert.equal(say({ ...event, cards: ["1", "pass"] }), "anna drew 2 cards. (1, PASS)");
});

test("an event or a reason that is newer than the client does no harm", async () => {
  assert.equal(say({ type: "cheered", seat: 0 }), "");
  assert.equal(say({ type: "life_lost", seat: 0, reason: "new" }), "anna lost a life.");
});

for (const language of ["en", "nl"]) {
  test(`every recorded event has a whole sentence in ${language}`, async () => {
    await setLanguage(language);
    let sentences = 0;
    for (const { moves, players } of readRecords()) {
      for (const move of moves) {
        // The table shows whose turn it is, so the story leaves that out.
        for (const event of move.events.filter(({ type }) => type !== "turn_started")) {
          for (const reader of [undefined, 0]) {
            const text = moveInWords({ ...move, events: [event] }, players, reader);
            assert.notEqual(text, "", event.type);
            assert.doesNotMatch(text, /undefined|null|[{}]/);
          }
          sentences++;
        }
      }
    }
    assert.ok(sentences > 100);
  });
}

test("the gist of missed moves counts only the reader's own cards and lives", () => {
  const play = (seat, by, ...events) => ({ kind: "play", seat, by, events });
  const lost = (seat) => ({ type: "life_lost", seat, reason: "round" });
  const moves = [
    play(0, "orders"),
    play(1, "orders", lost(0), lost(2)),
    play(0, "timeout", lost(0)),
    play(1, "player", { type: "round_won", round: 2, seats: [1] }),
  ];
  assert.deepEqual(summary(moves, 0, NAMES), [
    "Your orders played 1 card.",
    "You lost a life.",
    "You missed a turn.",
    "You lost a life.",
    "bram won round 2.",
  ]);
});

test("the outcome is worded for its reader", () => {
  assert.equal(outcome({ winners: [0], you: { seat: 0 } }, NAMES), "You won!");
  assert.equal(outcome({ winners: [0], you: { seat: 1 } }, NAMES), "anna won the game.");
  assert.equal(outcome({ winners: [0, 2], you: null }, NAMES), "anna and cleo share the win.");
  assert.equal(outcome({ winners: null, end_reason: "admin" }, NAMES), "Stopped by an admin.");
});

test("two bots of one level get different names", () => {
  const seats = [{ player: "anna" }, { bot: "steady" }, { bot: "steady" }, {}];
  assert.deepEqual(seatNames(seats), ["anna", "Steady bot 1", "Steady bot 2", "Former player"]);
});

const KILLER = {
  by: "player",
  events: [
    { type: "card_played", seat: 1, card: "killer", total: 0 },
    { type: "zero_played", seat: 2 },
    { type: "zero_played", seat: 0 },
  ],
};

test("the line on the table says what a card did to the reader", () => {
  assert.equal(tableLine(KILLER, NAMES, 0), "bram played KILLER. Total: 0. You gave up a 0.");
});

test("a moment names everyone who lost a life", () => {
  const lost = [2, 0].map((seat) => ({ type: "life_lost", seat, reason: "killer" }));
  assert.equal(
    momentInWords({ move: KILLER, events: [KILLER.events[0], ...lost] }, NAMES, 0),
    "bram played KILLER. Total: 0. That cost cleo and you a life.",
  );
});
