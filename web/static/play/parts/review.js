// Beside a replay: where the expert would have played another card, and the lives over the game.

import { get } from "../api.js";
import { fill, h } from "../dom.js";
import { explain, t } from "../i18n.js";
import { must } from "../must.js";
import { sleep } from "../waiting.js";
import { cardName } from "./cards.js";
import { button, field, panel, REPEATS, select } from "./forms.js";
import { plot } from "./plot.js";
import { seatNames } from "./table.js";

/**
 * Poll for a game's review until the service has computed it.
 * @param {Game} game @param {AbortSignal} signal
 */
async function whenComputed(game, signal) {
  // The service's 202 has no body.
  for (let review; ; await sleep(1000)) {
    if ((review = await get(`/games/${game.id}/review`, signal))) return review;
  }
}

/**
 * Return the parts of a replay's review. `slider` holds the number of the move that is shown, and
 * `goTo` shows another.
 * @param {Game} game @param {HTMLInputElement} slider @param {(move: number) => void} goTo
 * @param {AbortSignal} signal
 */
export function reviewOf(game, slider, goTo, signal) {
  const names = seatNames(game.seats);
  const summary = h("div", {}, h("p", { role: "status" }, t("review.computing")));
  const [verdict, marks] = [h("p.verdict"), h("div.marks", { "aria-hidden": "true" })];
  const jumps = h("p.row.jumps", { hidden: true });
  /** @type {Schema["Decision"][][]} */
  let [all, shown] = [[], []];

  /** @param {(moves: number[], now: number) => number} find */
  const jump = (find) => () => {
    const moves = shown.map(({ move }) => move);
    if (moves.length) goTo(find(moves, slider.valueAsNumber));
  };
  const earlier = jump((moves, now) => moves.findLast((move) => move < now) ?? must(moves.at(-1)));
  const later = jump((moves, now) => moves.find((move) => move > now) ?? moves[0]);
  fill(jumps, [
    h("small", {}, t("review.marks")),
    button(t("review.previous"), earlier, REPEATS),
    button(t("review.next"), later, REPEATS),
  ]);

  /** @param {string | number} seat */
  function showSeat(seat) {
    shown = all.filter((decision) => seat === "" || decision.seat === Number(seat));
    /** @param {Schema["Decision"]} decision */
    const mark = ({ move }) => {
      const element = h("i");
      element.style.left = `${(100 * (move - 1)) / (Number(slider.max) - 1)}%`;
      return element;
    };
    fill(marks, shown.map(mark));
    jumps.hidden = !shown.length;
    draw();
  }

  function draw() {
    const found = shown.find(({ move }) => move === slider.valueAsNumber);
    const cards = found && { card: cardName(found.card), expert: cardName(found.expert) };
    fill(verdict, found && t("review.differs", cards));
  }

  /** @param {Schema["Review"]} review */
  function show({ decisions, seats }) {
    all = decisions.filter(({ card, expert }) => card !== expert);
    const deciders = seats.filter(({ decisions }) => decisions);
    /** @param {Schema["ReviewedSeat"]} reviewedSeat */
    const line = ({ seat, ...counts }) =>
      h("li", {}, t("review.agreed", { name: names[seat], ...counts }));
    const mine = deciders.find(({ seat }) => seat === game.you?.seat)?.seat ?? "";
    const whose = [["", t("review.everyone")], ...deciders.map(({ seat }) => [seat, names[seat]])];
    /** @param {{ target: HTMLSelectElement }} event */
    const onchange = ({ target }) => showSeat(target.value);
    fill(summary, [
      deciders.length ? h("ul", {}, deciders.map(line)) : h("p", {}, t("review.nothing")),
      deciders.length > 1 && field(t("review.whose"), select({ onchange }, whose, mine)),
    ]);
    showSeat(mine);
  }

  whenComputed(game, signal).then(show, (problem) => fill(summary, h("p", {}, explain(problem))));
  const element = panel(t("review"), summary, h("p.quiet", {}, t("review.caveat")));
  return { element, verdict, marks, jumps, draw };
}

/**
 * Draw a chart of each player's lives. `steps` has the position after each move.
 * @param {Game} game @param {Position[]} steps @param {number} cursor
 */
export function livesPlot(game, steps, cursor) {
  const names = seatNames(game.seats);
  // Lines with equal lives would hide each other, so each is raised a little.
  /** @param {Seat} seat */
  const line = ({ seat }) =>
    steps.map(({ seats }, index) => [index + 1, seats[seat].lives + seat * 0.08]);
  const x = [1, steps.length];
  return [
    plot({
      title: t("livesPlot"),
      lines: game.seats.map(line),
      x,
      y: [0, game.rules.lives + (names.length - 1) * 0.08],
      labels: { x: x.map((number) => `${t("move")} ${number}`), y: [0, game.rules.lives] },
      cursor,
    }),
    h(
      "p.row.legend",
      {},
      names.map((name, seat) => h(`span.line-${seat}`, {}, name)),
    ),
  ];
}
