import { fill, h } from "../dom.js";
import { t } from "../i18n.js";
import { keepFresh } from "../live.js";
import { emptyState } from "../parts/layout.js";
import { tournamentList } from "../parts/tournament-list.js";
import { session } from "../session.js";

/** @param {PageContext} context */
export default async function tournamentsPage({ root, signal }) {
  const lists = [
    ...(session.get()
      ? [tournamentList(t("myTournaments"), "/me/tournaments?limit=10", signal)]
      : []),
    tournamentList(t("openGames"), "/tournaments?status=open&limit=10", signal),
    tournamentList(t("publicTournaments"), "/tournaments?status=active,finished&limit=10", signal),
  ];
  const none = h("section.panel", {}, emptyState(t("noTournaments")));
  async function refresh() {
    await Promise.all(lists.map((list) => list.refresh()));
    none.hidden = lists.some((list) => !list.element.hidden);
  }
  await refresh();
  const make = h("a.button.primary", { href: "#/tournaments/new" }, t("newTournament"));
  fill(root, [
    h("div.heading", {}, h("h1", {}, t("tournaments")), make),
    h(
      "div.lists",
      {},
      h("p", {}, t("how.tournament")),
      none,
      lists.map((list) => list.element),
    ),
  ]);
  keepFresh(refresh, signal, 60_000);
}
