// LiveGame keeps one game up to date in the page, and sends the player's cards exactly once.
//
// The server's view is the only source of truth. The game's stream, a timer and a return to the tab
// all just trigger a refresh, which reads the view again, so a missed event only causes a delay.
// Every view goes through `adopt`, whichever request brought it. That fetches any missing moves,
// and ignores a view that is older than the one it has.
//
// A card is saved in localStorage before it is sent, and is sent again until it is answered, even
// after a reload. It carries the game's version, so the server never plays it twice.
//
// If the server is restored from a backup, the moves held here may have been undone. The object
// then calls `onGone`, and the page starts again.

import { all, call, get, once, Problem } from "./api.js";
import { keepFresh, listen } from "./live.js";
import { session } from "./session.js";
import { oneAtATime } from "./waiting.js";

// The stream announces moves. Polling finds other changes, such as a new player, a pause or a
// rematch.
const LOOK_AGAIN_MS = 3000;
export const RECENT_MOVES = 6;

/** Return a text that changes whenever the server is restored from a backup. @param {Game} game */
const restoresOf = ({ notes }) =>
  notes.flatMap(({ action, reason }) => (action === "restored" ? [reason] : [])).join();

export class LiveGame {
  /** Null until `start` has read the game, which is before `onChange` is first called. */
  view = /** @type {Game} */ (/** @type {unknown} */ (null));
  /** The moves after number `#base`. Older ones are loaded only on request. @type {Move[]} */
  moves = [];
  #base = Infinity;
  /**
   * `sending` is the card on its way to the service. `stuck` is whether an attempt has failed.
   * @type {Card | null}
   */
  sending = null;
  stuck = false;
  /** The highest version that this page has marked as seen. */
  marked = 0;

  /**
   * `onGone` is called if the game can no longer be read, as after being removed from it, and if
   * a restore has undone what this object knows. The page must then start again.
   * @param {string} id @param {AbortSignal} signal @param {() => void} onChange @param {Action} onGone
   */
  constructor(id, signal, onChange, onGone) {
    this.path = /** @type {const} */ (`/games/${id}`);
    this.signal = signal;
    this.onChange = () => signal.aborted || onChange();
    this.onGone = () => signal.aborted || onGone();
    this.refresh = oneAtATime(async () => {
      try {
        await this.adopt(await get(this.path, signal));
      } catch (problem) {
        const gone = problem instanceof Problem && problem.code === "not_found";
        if (!gone || !this.view) throw problem;
        this.onGone();
      }
    });
  }

  /**
   * The localStorage key for a move that has not been answered. The key changes with a restore, so
   * a move that was chosen before the restore is not sent.
   */
  get unsentMoveKey() {
    return `move ${this.view.id} ${session.get()?.username}${restoresOf(this.view)}`;
  }

  /**
   * Take the game's first view, keep it up to date, and resend any card that was left unanswered.
   * @param {Promise<Game>} first
   * @param {number} from the moves after this one are needed, whatever has been seen
   */
  async start(first, from) {
    this.#base = from;
    await this.adopt(await first);
    this.signal.throwIfAborted();
    listen(() => `${this.path}/stream?after=${this.view.version}`, this.refresh, this.signal);
    keepFresh(this.refresh, this.signal, LOOK_AGAIN_MS);
    /** @type {Schema["MoveRequest"] | null} */
    const unsent = JSON.parse(localStorage.getItem(this.unsentMoveKey) ?? "null");
    if (unsent) this.#send(unsent);
  }

  /**
   * Return the loaded moves numbered above `from` and up to `until`.
   * @param {number} from @param {number} until
   */
  between = (from, until) => this.moves.filter(({ number }) => number > from && number <= until);

  loadAllMoves = oneAtATime(async () => {
    if (!this.#base) return;
    const moves = await all(`${this.path}/moves?limit=200`, this.signal);
    this.moves = [...moves.slice(0, this.#base), ...this.moves];
    this.#base = 0;
  });

  /** @param {Card} card */
  play(card) {
    return this.sending || this.#send({ card, version: this.view.version });
  }

  /** Mark the current version as seen. If that fails, a later call makes up for it. */
  markSeen = oneAtATime(async () => {
    const { you, version } = this.view;
    if (!you || document.hidden || version <= Math.max(you.seen_version, this.marked)) return;
    await once("PUT", `${this.path}/seen`, { version }).then(
      () => (this.marked = version),
      () => {},
    );
  });

  /**
   * Send a move, and keep it in localStorage until it is answered, so that it survives a reload.
   * Its version makes it safe to send again.
   * @param {Schema["MoveRequest"]} move
   */
  async #send(move) {
    localStorage.setItem(this.unsentMoveKey, JSON.stringify(move));
    this.sending = move.card;
    this.onChange();
    const path = /** @type {const} */ (`${this.path}/moves`);
    try {
      const answer = await once("POST", path, move).catch((problem) => {
        if (!problem.retryAfter) throw problem;
        this.stuck = true;
        this.onChange();
        return call("POST", path, move);
      });
      localStorage.removeItem(this.unsentMoveKey);
      this.sending = null;
      await this.adopt(answer.game, answer.moves);
    } catch (problem) {
      localStorage.removeItem(this.unsentMoveKey);
      throw problem;
    } finally {
      Object.assign(this, { sending: null, stuck: false });
      this.onChange();
      this.refresh();
    }
  }

  /**
   * Take a view from the server as the current one, after fetching any moves that are missing.
   * Answers can arrive out of order, so a view is taken only if its revision is higher.
   * @param {Game} view @param {Move[]} moves
   */
  async adopt(view, moves = []) {
    if (this.view && restoresOf(view) !== restoresOf(this.view)) {
      if (view.revision > this.view.revision) this.onGone();
      return;
    }
    if (!this.view) {
      const seen = view.you?.seen_version ?? Infinity;
      this.#base = Math.max(Math.min(this.#base, seen, view.version - RECENT_MOVES), 0);
    }
    const last = () => this.#base + this.moves.length;
    /** @param {Move[]} more */
    const append = (more) =>
      more.forEach((move) => move.number === last() + 1 && this.moves.push(move));
    append(moves);
    if (view.version > last())
      append(await all(`${this.path}/moves?after=${last()}&limit=200`, this.signal));
    // A spectator's and a player's revisions count different things, and cannot be compared.
    const sameReader = Boolean(view.you) === Boolean(this.view?.you);
    if (!sameReader || view.revision > (this.view?.revision ?? 0)) {
      this.view = view;
      this.onChange();
    }
  }
}
