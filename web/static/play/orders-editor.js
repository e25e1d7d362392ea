// Editing standing orders. Edits go into a draft, which has no effect until it is saved.
// `hand-mode.js` decides what each event does, and this keeps its state and talks to the service.

import { once, Problem, write } from "./api.js";
import { toast } from "./dom.js";
import { after, draftOf, PLAYING } from "./hand-mode.js";
import { t } from "./i18n.js";
import { must } from "./must.js";
import { awaitsRanking, declineProposal, forgetProposals } from "./proposals.js";
import { session } from "./session.js";

export class OrdersEditor {
  /** @type {HandState} */
  state;
  /** While the draft is on its way to the service, it can be neither changed nor cancelled. */
  saving = false;
  #key;

  /**
   * `cameToRank` shows the proposal for a new hand even on the player's own turn.
   * @param {LiveGame} live @param {boolean} cameToRank
   */
  constructor(live, cameToRank) {
    this.live = live;
    this.cameToRank = cameToRank;
    // A draft is stored, so that it survives a reload, another language or a visit elsewhere.
    this.#key = `draft ${live.path} ${session.get()?.username}`;
    this.state = JSON.parse(localStorage.getItem(this.#key) ?? "null") ?? PLAYING;
    const here = location.hash;
    const remind = () => this.isUnsaved() && location.hash !== here && toast(t("draftIsKept"));
    live.signal.addEventListener("abort", remind);
  }

  get #you() {
    return must(this.live.view.you);
  }

  canPlay = () => this.live.view.turn?.seat === this.#you.seat && !this.live.view.paused;
  /** Return whether the player has made a draft, as opposed to merely being offered one. */
  isUnsaved = () => Boolean(this.state.draft) && !this.state.afterADeal;
  current = () => draftOf(this.state, this.#you);

  /** Handle something that the player did. @param {HandEvent} event */
  send(event) {
    if (this.saving) return;
    if (event.type === "cancel") declineProposal(this.live.view);
    this.#become(after(this.state, event, this.#you));
    this.live.onChange();
  }

  /** @param {Partial<Draft>} change */
  edit = (change) => this.send({ type: "edit", change });

  /** Handle a change of the view. @param {boolean} isPlaying */
  follow(isPlaying) {
    if (!isPlaying) {
      forgetProposals(this.live.view);
      return this.#become(PLAYING);
    }
    const mayPropose = this.cameToRank || (!this.canPlay() && awaitsRanking(this.live.view));
    this.#become(after(this.state, { type: "table", mayPropose }, this.#you));
  }

  /**
   * Save the draft. Throw if the hand or the saved orders have changed since it was begun. Nothing
   * is tried again, because orders that arrive after the player has given up would play their cards.
   */
  async save() {
    if (this.saving) return;
    this.saving = true;
    this.live.onChange();
    try {
      await this.#save(this.current());
    } finally {
      this.saving = false;
      this.live.onChange();
    }
  }

  /** @param {Draft} draft */
  async #save(draft) {
    await this.live.adopt(await once("GET", this.live.path));
    const { prefer, play_forced, until, autopilot, hand_version, basis } = draft;
    if (hand_version !== this.#you.hand_version) throw new Problem({ code: "stale_hand" });
    if (basis !== JSON.stringify(this.#you.orders)) {
      // The orders were changed elsewhere. Warn once, and let the next press save the draft.
      const change = { ...draft, basis: JSON.stringify(this.#you.orders) };
      this.#become(after(this.state, { type: "edit", change }, this.#you));
      throw new Problem({ code: "stale_orders" });
    }
    if (autopilot && !this.#you.orders?.autopilot && !confirm(t("reallyAutopilot"))) return;
    const orders = { prefer, play_forced, until, autopilot, hand_version };
    const answer = await once("PUT", `${this.live.path}/orders`, orders);
    this.cameToRank = false;
    // The saved hand is named, since a new one may have been dealt while the answer was on its way.
    this.#become(after(this.state, { type: "saved" }, { ...this.#you, hand_version }));
    await this.live.adopt(answer.game, answer.moves);
    const { length: count } = answer.moves.filter(({ seat }) => seat === this.#you.seat);
    if (count) scrollTo(0, 0); // The cards are being played back at the top of the page.
    toast(count ? t("gist.orders", { count }) : t(this.canPlay() ? "savedButNoneFits" : "saved"));
  }

  async clear() {
    await write("DELETE", `${this.live.path}/orders`);
    await this.live.refresh();
    this.send({ type: "cancel" });
  }

  /** @param {HandState} state */
  #become(state) {
    if (state === this.state) return;
    this.state = state;
    if (this.isUnsaved()) localStorage.setItem(this.#key, JSON.stringify(state));
    else localStorage.removeItem(this.#key);
  }
}
