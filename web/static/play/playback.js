// Shows moves one step at a time, at a pace that a person can follow. The live table and the replay
// both use it.

import { after } from "./position.js";

const STEP_MS = 900;
const MOMENT_MS = 2400;
const END_OF_ROUND_MS = 5000;

/** @type {GameEvent["type"][]} */
const MOMENTS = ["game_finished", "round_won", "player_eliminated", "life_lost"];

/**
 * Split moves into the steps that are shown one at a time. A card is a separate step from the bust
 * or the deal that follows it.
 * @param {Position} position @param {Move[]} moves @returns {Step[]}
 */
export function stepsOf(position, moves) {
  return moves.flatMap((move) => {
    /** @type {GameEvent[][]} */
    const parts = [[]]; // A move that calls the game off has no events, but is a step.
    for (const event of move.events) {
      const bust = event.type === "life_lost" && event.reason === "bust";
      if ((bust || event.type === "round_started") && parts[0].length) parts.push([]);
      parts[parts.length - 1].push(event);
    }
    return parts.map((events) => {
      const moment = MOMENTS.flatMap((kind) => events.filter(({ type }) => type === kind))[0];
      return { move, events, moment, position: (position = after(position, events)) };
    });
  });
}

/** Return how long a step is shown. @param {Step} step */
export const lengthOf = ({ moment }) =>
  !moment ? STEP_MS : moment.type === "round_won" ? END_OF_ROUND_MS : MOMENT_MS;

export class Playback {
  /** The step being shown, or null if there is none. @type {Step | null} */
  step = null;
  paused = false;
  /** @type {Step[]} */
  #queue = [];
  /** @type {number | undefined} */
  #timer;

  /**
   * `show` is called with each step, and with none when the playback has ended.
   * @param {(step?: Step) => void} show @param {AbortSignal} signal
   * @param {(step: Step) => number} length
   */
  constructor(show, signal, length = lengthOf) {
    this.length = length;
    this.show = show;
    signal.addEventListener("abort", () => this.stop());
  }

  /** Show these steps after any that are waiting. @param {Step[]} steps */
  add(steps) {
    this.#queue.push(...steps);
    if (!this.step) this.#next();
  }

  pause() {
    clearTimeout(this.#timer);
    this.paused = true;
  }

  resume() {
    this.paused = false;
    this.#next();
  }

  /** Show the next step, and wait there. */
  forward() {
    this.pause();
    this.#next();
  }

  /** Drop all steps, without showing anything. */
  stop() {
    clearTimeout(this.#timer);
    [this.step, this.#queue, this.paused] = [null, [], false];
  }

  skip() {
    this.stop();
    this.show();
  }

  #next() {
    clearTimeout(this.#timer);
    this.step = this.#queue.shift() ?? null;
    if (!this.step) return this.skip();
    // The last card needs only the time to land, since its line stays on the table.
    const share = this.#queue.length || this.step.moment ? 1 : 0.5;
    if (!this.paused) this.#timer = setTimeout(() => this.#next(), this.length(this.step) * share);
    this.show(this.step);
  }
}
