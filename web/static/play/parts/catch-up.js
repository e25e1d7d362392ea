// Shows the moves that the player missed since they last looked, and new ones as they come.

import { fill, h } from "../dom.js";
import { t } from "../i18n.js";
import { RECENT_MOVES } from "../live-game.js";
import { button, folded } from "./forms.js";
import { statusInWords } from "./game-status.js";
import { moveInWords, storyList, summary } from "./story.js";
import { seatNames } from "./table.js";

/**
 * `from` is the last move that the player knew of, and `until` the last one that they missed.
 * @typedef {{ key?: string, from: number, until: number, dismissed?: boolean }} Visit
 */

// The visit is kept in sessionStorage, so that a reload or a change of language shows the same
// moves.
/** @type {() => Visit} */
const storedVisit = () => JSON.parse(sessionStorage.getItem("visit") ?? "{}");
const forgetVisit = () => sessionStorage.removeItem("visit");

/** Return the move after which a reloaded page needs the moves. @param {string} gameId */
export const visitedFrom = (gameId) =>
  storedVisit().key?.startsWith(gameId) ? storedVisit().from : Infinity;

/** @param {LiveGame} live @param {(version: number) => unknown} watchFrom */
export function catchUp(live, watchFrom) {
  const { signal } = live;
  const [news, whole] = [storyList(t("latestMoves")), storyList(t("wholeGame"))];
  const [title, gist] = [h("h2"), h("div")];
  const announcer = h("p.for-screen-readers", { role: "status" });
  const wholeGame = folded(t("wholeGame"), whole.element);
  const panel = h("section.panel", {}, title, news.element, wholeGame);
  /** @type {number | undefined} */
  let announced;
  let wasHidden = false;

  const here = location.hash;
  signal.addEventListener("abort", () => location.hash !== here && forgetVisit());
  // Returning to this tab starts a new visit. A reload also hides the tab, but never shows it
  // again.
  async function onVisibility() {
    if ((wasHidden ||= document.hidden) && document.hidden) return;
    await live.refresh();
    forgetVisit();
    wasHidden = false;
    draw();
  }
  document.addEventListener("visibilitychange", onVisibility, { signal });
  wholeGame.addEventListener("toggle", () => live.loadAllMoves().then(draw));

  /**
   * Update and return the stored visit to this game.
   * @param {Game} game @param {Partial<Visit>} [change]
   */
  function visitTo(game, change) {
    const key = `${game.id} ${game.you?.seat}`;
    let visit = storedVisit();
    const seen = game.you ? Math.max(game.you.seen_version, live.marked) : game.version;
    if (visit.key !== key || (announced === undefined && seen < game.version)) {
      const from = seen < game.version ? seen : Math.max(game.version - RECENT_MOVES, 0);
      visit = { key, from, until: seen < game.version ? game.version : 0 };
    }
    const own = live.moves.findLast((move) => move.seat === game.you?.seat && move.by === "player");
    if (own && own.number > Math.max(visit.from + 1, visit.until))
      Object.assign(visit, { from: own.number - 1, until: 0 });
    sessionStorage.setItem("visit", JSON.stringify({ ...visit, ...change }));
    return visit;
  }

  /**
   * Draw the short summary of missed moves that is shown above the table.
   * @param {Visit} visit @param {Game} game @param {string[]} names
   */
  function drawGist({ from, until, dismissed }, game, names) {
    const missed = live.between(Math.max(from, 1), until);
    const sentences = summary(missed, game.you?.seat, names);
    const said =
      sentences.join(" ") || (missed.length > 1 && t("gist.moves", { count: missed.length }));
    const later = live.between(until, game.version).flatMap(({ events }) => events);
    const outdated = later.some(({ type }) => type === "round_won");
    const dismiss = () => (visitTo(game, { dismissed: true }), draw());
    fill(
      gist,
      said &&
        !dismissed &&
        !outdated &&
        h(
          "section.gist",
          {},
          h("p", {}, h("b", {}, `${t(from ? "sinceYouLooked" : "soFar")}: `), said),
          button(t("watch"), () => watchFrom(from)),
          button("✕", dismiss, { "aria-label": t("dismiss") }),
        ),
    );
  }

  function draw() {
    const game = live.view;
    if (document.hidden || wasHidden || signal.aborted || !game?.version) return;
    const [names, seat, visit] = [seatNames(game.seats), game.you?.seat, visitTo(game)];
    title.textContent = t(visit.until && visit.from ? "sinceYouLooked" : "latestMoves");
    news.show(live.between(visit.from, game.version), names, seat);
    if (wholeGame.open) whole.show(live.between(0, game.version), names, seat);
    drawGist(visit, game, names);
    const fresh = live.between(Math.max(announced ?? game.version, visit.until), game.version);
    if (fresh.length) {
      const sentences = fresh.map((move) => moveInWords(move, names, seat));
      announcer.textContent = [...sentences, statusInWords(game)].join(" ");
    }
    announced = game.version;
    live.markSeen();
  }

  return { gist, panel, announcer, draw };
}
