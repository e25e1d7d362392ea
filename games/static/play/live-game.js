// One game, kept up to date, and the sending of a card exactly once.

import { all, call, get, listen, oneAtATime, session } from "./api.js";

// Moves are announced by the stream. This is for the rest: seats filling, a pause, a rematch.
const LOOK_AGAIN_MS = 3000;

export class LiveGame {
  view = null;
  moves = [];
  sending = null;

  constructor(id, signal, onChange) {
    this.path = `/games/${id}`;
    this.signal = signal;
    this.onChange = () => signal.aborted || onChange();
    this.outbox = `move ${id} ${session.get()?.username}`;
    this.refresh = oneAtATime(async () => this.#adopt(await get(this.path, signal)));
  }

  async start() {
    await this.refresh();
    this.signal.throwIfAborted();
    listen(() => `${this.path}/stream?after=${this.view.version}`, this.refresh, this.signal);
    const timer = setInterval(
      () => this.refresh().catch(() => clearInterval(timer)),
      LOOK_AGAIN_MS,
    );
    this.signal.addEventListener("abort", () => clearInterval(timer));
    const unsent = JSON.parse(localStorage.getItem(this.outbox));
    if (unsent) this.#send(unsent);
  }

  play(card) {
    return this.#send({ card, version: this.view.version });
  }

  /** The move is kept until it is answered, even over a reload. Its version makes a repeat safe. */
  async #send(move) {
    localStorage.setItem(this.outbox, JSON.stringify(move));
    this.sending = move.card;
    this.onChange();
    try {
      const answer = await call("POST", `${this.path}/moves`, move).finally(() =>
        localStorage.removeItem(this.outbox),
      );
      await this.#adopt(answer.game, answer.moves);
    } finally {
      this.sending = null;
      this.onChange();
      this.refresh();
    }
  }

  /** Answers can overtake each other, so only a higher revision is taken. */
  async #adopt(view, moves = []) {
    const append = (more) =>
      more.forEach((move) => move.number === this.moves.length + 1 && this.moves.push(move));
    append(moves);
    if (view.version > this.moves.length) {
      append(await all(`${this.path}/moves?after=${this.moves.length}&limit=200`, this.signal));
    }
    if (view.revision > (this.view?.revision ?? 0)) {
      this.view = view;
      this.onChange();
    }
  }
}
