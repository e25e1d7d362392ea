import { all, get, listen, oneAtATime, session } from "../api.js";
import { fill, h } from "../dom.js";
import { t } from "../i18n.js";
import { form } from "../parts/forms.js";
import { gameList, publicLists, waitsForMe } from "../parts/game-list.js";
import { playABot } from "./welcome.js";

export default async function homePage({ root, signal }) {
  const [mine, past, others] = [h("div.lists"), h("div.lists"), h("div.lists")];
  let drawn;

  const refresh = oneAtATime(async () => {
    const paths = ["/me/games?status=active&", "/me/games?status=open&", "/me/invitations?"];
    const [active, open, invitations] = await Promise.all(
      paths.map((path) => all(`${path}limit=200`, signal)),
    );
    const revisions = [...active, ...open, ...invitations]
      .map((game) => game.id + game.revision)
      .join();
    if (revisions === drawn) return;
    drawn = revisions;
    const waiting = active
      .filter(waitsForMe)
      .sort((a, b) => Date.parse(a.turn.deadline) - Date.parse(b.turn.deadline));
    document.title = waiting.length ? `(${waiting.length}) Super 5` : "Super 5";
    fill(mine, [
      gameList(t("yourTurn"), { results: waiting }),
      gameList(t("invitations"), { results: invitations }),
      gameList(t("waitingForOthers"), {
        results: [...active.filter((game) => !waitsForMe(game)), ...open],
      }),
      !revisions && h("p.quiet", {}, t("noGames")),
    ]);
    const ended = await Promise.all(
      ["finished", "aborted"].map((status) => get(`/me/games?status=${status}&limit=5`, signal)),
    );
    fill(past, [gameList(t("finishedGames"), ended[0]), gameList(t("abortedGames"), ended[1])]);
  });

  fill(root, [
    h(
      "div.heading",
      {},
      h("h1", {}, t("hello", { name: session.get().username ?? "" })),
      h(
        "div.row",
        {},
        h("a.button.primary", { href: "#/new" }, t("newGame")),
        form(() => playABot(), h("button", {}, t("playABot"))),
      ),
    ),
    mine,
    others,
    past,
  ]);
  await refresh();
  listen(() => "/me/feed/stream?after=now", refresh, signal);
  fill(others, await publicLists(signal));
}
