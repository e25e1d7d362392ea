// The story of each round that has ended, with a way to watch that round again.

import { all } from "../api.js";
import { fill, h } from "../dom.js";
import { language, t } from "../i18n.js";
import { oneAtATime } from "../waiting.js";
import { button, panel } from "./forms.js";

/**
 * @param {LiveGame} live
 * @param {(after: number, until: number) => unknown} watch plays back the moves between two numbers
 */
export function roundStories(live, watch) {
  const list = h("ol.rounds");
  const element = panel(t("rounds"), list);
  element.hidden = true;
  /** @type {Schema["Round"][]} */
  let ended = [];
  let readFor = "1 active"; // In a game's first round, no round has ended.

  const refresh = oneAtATime(async () => {
    const stage = `${live.view.round} ${live.view.status}`;
    if (stage === readFor || !live.view.version) return;
    readFor = stage;
    const rounds = await all(`${live.path}/rounds?limit=200&lang=${language()}`, live.signal);
    ended = rounds.filter(({ last_move }) => last_move);
    fill(list, ended.map(row).reverse());
    live.onChange();
  });

  /** @param {Schema["Round"]} round */
  const row = ({ round, text, first_move, last_move }) =>
    h(
      "li",
      {},
      h("p", {}, text),
      button(t("watchRound", { round }), () => watch(first_move, last_move ?? first_move)),
    );

  return {
    element,
    /** Return the story of the round that this move ended, once it is known. @param {Move} move */
    endedBy: (move) => ended.find(({ last_move }) => last_move === move.number)?.text,
    /** @param {boolean} playingBack during which a story could give away what is still to come */
    draw(playingBack) {
      element.hidden = playingBack || !ended.length;
      refresh();
    },
  };
}
