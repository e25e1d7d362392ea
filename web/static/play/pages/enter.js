// The page that a tournament's link opens. The player must press a button to enter.

import { call, get, write } from "../api.js";
import { fill, h, redraw } from "../dom.js";
import { t } from "../i18n.js";
import { entrance, hero } from "../parts/entrance.js";
import { form, submit } from "../parts/forms.js";
import { hasRoom, stageInWords, takesEntries, tournamentTitle } from "../parts/tournament-words.js";
import { tournamentInWords } from "../parts/tournament-words.js";
import { session } from "../session.js";

/** @param {PageContext} context */
export default async function enterPage({ root, signal, params: [id, code, inviteCode] }) {
  const open = () => location.replace(`#/tournaments/${id}`);
  const follow = `#/tournaments/${id}/${code}`;
  const [preview, view] = await Promise.all([
    call("POST", `/tournaments/${id}/preview`, { code }, { signal }).catch((problem) => {
      // On a private server, a public tournament says nothing to the signed-out.
      if (problem.code === "not_authenticated") return null;
      throw Object.assign(problem, problem.code === "not_found" && { said: t("linkIsDead") });
    }),
    get(`/tournaments/${id}`, signal).catch(() => null),
  ]);
  signal.throwIfAborted();
  const mayEnter = !preview || hasRoom(preview);
  if (view && (session.get() || !mayEnter)) return open();

  const enter = () => write("POST", `/tournaments/${id}/join`, { code }).then(open);
  const title = preview ? tournamentTitle(preview) : t("unnamedTournament");
  const refusal =
    preview && takesEntries(preview)
      ? "error.tournament_full"
      : preview?.finished_at
        ? "error.tournament_over"
        : "error.tournament_not_open";
  const details = [
    preview && [
      h("p", {}, h("b", {}, stageInWords(preview)), " · ", t("placesTaken", preview)),
      preview.status === "open" && !preview.starts_at && h("p", {}, t("organiserStarts")),
      preview.description && h("p.written", {}, h("bdi", {}, preview.description)),
      h("p", {}, tournamentInWords(preview)),
    ],
    h("p", {}, t(mayEnter ? "enteringMeans" : refusal)),
    preview && h("p", {}, h("a", { href: follow }, t("justFollow"))),
  ];
  if (session.get()) {
    const action = mayEnter && form(enter, submit(t("enter")));
    return fill(root, h("section.panel.narrow", {}, h("h1", {}, title), details, action));
  }
  const enterOrExplain = () => enter().catch((problem) => (redraw(), Promise.reject(problem)));
  /** @type {[string, Action]} */
  const way = mayEnter ? [t("registerAndEnter"), enterOrExplain] : [t("justRegister"), redraw];
  fill(root, h("div.welcome", {}, hero(title, details), entrance(redraw, [way], inviteCode)));
}
