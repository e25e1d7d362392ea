import { get, nextPath } from "../api.js";
import { fill, h } from "../dom.js";
import { t } from "../i18n.js";
import { must } from "../must.js";
import { button } from "../parts/forms.js";
import { emptyState, pageTabs } from "../parts/layout.js";
import { avatar, playerRow, profileLink } from "../parts/player.js";
import { session } from "../session.js";

/** @param {Schema["Standing"]} standing */
const row = ({ rank, player, rating }) =>
  h(
    "li",
    { value: rank, "aria-current": player === session.get()?.username && "true" },
    h(`b.rank.${rating.provisional ? "" : `step-${rank}`}`, {}, rank),
    playerRow(avatar(player), profileLink(player), t("ratedGames", { count: rating.games })),
    h("b.score", {}, Math.round(rating.value), rating.provisional && "?"),
  );

/**
 * Return a list of players with a button for more, or null if there are none.
 * @param {`/leaderboard?${string}`} first @param {AbortSignal} signal
 */
async function standings(first, signal) {
  const list = h("ol.items.standings");
  const more = button(t("more"), showMore);
  /** @type {typeof first | null} */
  let next = first;

  async function showMore() {
    const page = await get(must(next), signal);
    list.append(...page.results.map(row));
    next = nextPath(page);
    more.hidden = !next;
  }

  await showMore();
  return list.children.length ? [list, more] : null;
}

/** @param {PageContext} context */
export default async function leaderboardPage({ root, signal, path, params: [programs] }) {
  const [established, provisional] = await Promise.all(
    [false, true].map((kind) =>
      standings(`/leaderboard?bots=${Boolean(programs)}&provisional=${kind}`, signal),
    ),
  );
  const tabs = pageTabs(path, [
    ["/leaderboard", t("leaderboard.people")],
    ["/leaderboard/programs", t("leaderboard.programs")],
  ]);
  const play = !programs && h("a.button.primary", { href: "#/new" }, t("newGame"));
  const lists = h(
    "section.panel",
    {},
    tabs,
    established ?? (!provisional && emptyState(t("leaderboard.empty"), play)),
    provisional && [h("h2", {}, t("leaderboard.provisional")), provisional],
    h("small", {}, t("leaderboard.who")),
  );
  fill(root, h("div.narrow", {}, h("h1", {}, t("leaderboard")), lists));
}
