// The table of a game that has started, with the reader's own place at it.

import { serverNow } from "../api.js";
import { fill, h } from "../dom.js";
import { t } from "../i18n.js";
import { lengthOf, Playback, stepsOf } from "../playback.js";
import { emptyTable, positionOf } from "../position.js";
import { chime } from "../sound.js";
import { button, REPEATS } from "./forms.js";
import { lastChance, statusInWords, waitsForMe, timeLeft } from "./game-status.js";
import { hand, jokerEffects } from "./hand.js";
import { animate } from "./motion.js";
import { ordersBar, rankingHeading } from "./orders.js";
import { roundStories } from "./rounds.js";
import { momentInWords, tableLine } from "./story.js";
import { gameTable, seatNames } from "./table.js";

// With less than this on the player's clock, nothing is played back unless they ask.
const SHORT_CLOCK_MS = 10 * 60_000;

// The story of a round has some sixty words. A quicker reader presses a button to go on.
const STORY_MS = 30_000;

/** @param {Step | null} step */
const endsARound = (step) => step?.moment?.type === "round_won";

/** @param {Game} game */
const clockIsShort = (game) =>
  waitsForMe(game) && Date.parse(game.turn?.deadline ?? "") - serverNow() < SHORT_CLOCK_MS;

/** A story is the same for every reader, so it never says "you". @param {string} story @param {Game} game */
function withMyNameInBold(story, { you, seats }) {
  const me = you && seats[you.seat].player;
  return story.split(/([\w-]+)/).map((word) => (word === me ? h("b", {}, word) : word));
}

/** @param {Game} game */
export const isPlaying = ({ turn, you, seats }) => Boolean(turn && you && seats[you.seat].lives);

/**
 * Return the live table, which plays back new moves. `onward` is the links and buttons to show when
 * the game is not waiting for this player.
 * @param {LiveGame} live @param {OrdersEditor} orders @param {Child} onward
 * @param {() => void} onIdle called when a playback has ended
 */
export function liveTable(live, orders, onward, onIdle) {
  const element = h("div.table", { onclick: skipAhead });
  const playback = new Playback(show, live.signal, (step) =>
    endsARound(step) ? STORY_MS : lengthOf(step),
  );
  const rounds = roundStories(live, watch);
  /** The last view that was drawn. @type {Game | undefined} */
  let known;
  /** A moment that is shown for a while without a playback. @type {Step | undefined} */
  let lingering;
  /** @type {boolean | undefined} */
  let waited;
  /** Whether the playback is of earlier moves, which the player has asked to see. */
  let lookingBack = false;

  /** Queue the moves since the last view for playback, unless there is no time for that. */
  function follow() {
    const [before, view] = [known, live.view];
    known = view;
    if (!before?.version || view.version === before.version) return;
    const steps = stepsOf(positionOf(before), live.between(before.version, view.version));
    lingering = undefined;
    if (!document.hidden && !clockIsShort(view)) return playback.add(steps);
    playback.stop();
    const last = steps.findLast((step) => step.moment) ?? steps.at(-1);
    if (!last) return;
    queueMicrotask(() => animate(element, last)); // after the view has been drawn
    if (!last.moment) return;
    lingering = last;
    setTimeout(() => {
      if (lingering !== last) return;
      lingering = undefined;
      live.onChange();
    }, lengthOf(last));
  }

  /**
   * Play back what came after move `version`, up to move `until`.
   * A deal counts as half a move later than the card before it.
   * @param {number} version @param {number} until
   */
  async function watch(version, until = Infinity) {
    await live.loadAllMoves();
    const steps = stepsOf(emptyTable(live.view), live.between(0, live.view.version));
    /** A deal belongs to the round that it begins. @param {Step} step */
    const place = ({ move, events }) =>
      move.number + (events[0]?.type === "round_started" ? 0.5 : 0);
    playback.stop();
    lookingBack = true;
    playback.add(steps.filter((step) => place(step) > version && place(step) <= until));
    element.scrollIntoView({ block: "start" });
  }

  /** @param {Event} event */
  function skipAhead({ target }) {
    const onTheCards = /** @type {Element} */ (target).closest(".middle, .hand [aria-disabled]");
    if (playback.step && onTheCards) playback.skip();
  }

  /** @param {Step} [step] */
  function show(step) {
    if (!step) return onIdle();
    draw();
    animate(element, step);
  }

  function playbackControls() {
    function toggle() {
      if (playback.paused) return playback.resume();
      playback.pause();
      draw();
    }
    return h(
      "p.banner.playback",
      {},
      button(t(playback.paused ? "goOn" : "pause"), toggle, { ...REPEATS, "data-key": "pause" }),
      endsARound(playback.step) && !playback.paused
        ? button(t("goOn"), () => playback.resume(), { class: "primary" })
        : button(t("oneStep"), () => playback.forward(), REPEATS),
      button(t(lookingBack ? "backToNow" : "skipAhead"), () => playback.skip(), {
        "data-key": "skip",
      }),
    );
  }

  /** Return the line under the total, which also announces lost lives. @param {Game} game */
  function line(game) {
    const [names, seat] = [seatNames(game.seats), game.you?.seat];
    const step = playback.step ?? lingering;
    if (!step?.moment) {
      const move = step ? { ...step.move, events: step.events } : live.moves.at(-1);
      return h("p.line", {}, h("span", {}, move && tableLine(move, names, seat)));
    }
    // A story makes the line taller, so it is told only while the hand below it cannot be tapped.
    const tall = playback.step && !orders.isUnsaved();
    const story = tall && endsARound(step) && rounds.endedBy(step.move);
    return h(
      `p.line.moment.${tall ? "tall" : ""}.${story ? "told" : ""}`,
      {},
      h("span", {}, story ? withMyNameInBold(story, game) : momentInWords(step, names, seat)),
    );
  }

  /** @param {Game} game */
  function banner(game) {
    if (playback.step) return playbackControls();
    const sending = live.sending && t(live.stuck ? "notSentYet" : "sending");
    const won = game.you && game.winners?.includes(game.you.seat);
    const kinds = [
      (waitsForMe(game) || won) && "bright",
      game.turn && !sending && "turn",
      game.winners && "final",
      won && "won",
    ];
    return h(
      `p.banner.${kinds.filter(Boolean).join(".")}`,
      {},
      h("strong", {}, sending || statusInWords(game)),
      timeLeft(game),
    );
  }

  /** @param {Game} game @param {Position} position */
  function myPlace(game, position) {
    const { step } = playback;
    if (!game.turn && !step)
      return [game.end_reason === "first_out" && h("p.aim", {}, t("how.quick")), onward];
    if (!game.you) return h("p.aim", {}, t("watching"));
    const me = position.seats[game.you.seat];
    const facts = [
      !me.lives && me.out_by && t(`outBy.${me.out_by}`),
      me.misses && t("missed", { count: me.misses }),
    ];
    // A player can go on ranking during playback, so they are then shown their current hand.
    const past = step && !orders.isUnsaved() ? (me.hand ?? []) : undefined;
    const cards = [hand(live, orders, past), !past && isPlaying(game) && ordersBar(orders)];
    return [
      !step && lastChance(game) && h("p.alarm", {}, t("lastChance")),
      !past && orders.state.draft ? h("div.worksheet", {}, rankingHeading(orders), cards) : cards,
      facts.some(Boolean) && h("p.aim", {}, h("b", {}, facts.filter(Boolean).join(" · "))),
      !step && !waitsForMe(game) && !orders.state.draft && onward,
      me.lives > 0 && h("p.aim", {}, t("aim")),
      jokerEffects(past ?? game.you.hand),
    ];
  }

  function draw() {
    const [game, step] = [live.view, playback.step];
    if (!game.version) return fill(element, h("section.felt", {}, banner(game), onward));
    lookingBack &&= Boolean(step);
    element.classList.toggle("past", lookingBack);
    const position = step?.position ?? positionOf(game);
    const mySeat = game.turn || step ? game.you?.seat : null;
    const hidden = position.seats.map((seat) => ({ ...seat, hand: undefined }));
    const below = [line(game), banner(game), myPlace(game, position)];
    const mark = lookingBack && h("mark", {}, t("lookingBack"));
    fill(element, gameTable({ ...position, seats: hidden }, mySeat, below, mark), ".hand");
    const waits = !step && waitsForMe(game);
    if (waits && waited === false) chime();
    waited = waits;
    rounds.draw(Boolean(step));
  }

  return {
    element,
    playback,
    rounds: rounds.element,
    /** Play back every move after this one, and none of it. @param {number} version */
    watchFrom: (version) => watch(version + 0.5),
    draw() {
      orders.follow(isPlaying(live.view));
      follow();
      draw();
    },
  };
}
