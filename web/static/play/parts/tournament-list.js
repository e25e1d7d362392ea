import { get, nextPath, serverNow } from "../api.js";
import { fill, h } from "../dom.js";
import { countdown, t } from "../i18n.js";
import { picture } from "./cards.js";
import { button, panel } from "./forms.js";
import { endInWords, myPosition, removalInWords } from "./tournament-words.js";
import { stageInWords, tournamentTitle } from "./tournament-words.js";

const CUP = "M7 4h10v5a5 5 0 0 1-10 0zM7 6H3c0 3 2 5 4 5M17 6h4c0 3-2 5-4 5M12 14v6M8 20h8";
const NEWS_LASTS_MS = 14 * 86_400_000;

/** @param {string | null} moment */
const isRecent = (moment) => !moment || serverNow() - Date.parse(moment) < NEWS_LASTS_MS;

/** @param {string} id @param {string} title @param {Child} state @param {Child} details */
const line = (id, title, state, details) =>
  h(
    "li",
    {},
    h(
      "a",
      { href: `#/tournaments/${id}`, "data-key": id },
      h("span.faces.cup", {}, picture(CUP)),
      h(
        "span.about",
        {},
        h("strong", {}, title),
        h("span.state", {}, state),
        h("small", {}, details),
      ),
    ),
  );

/** @param {Schema["Tournament"]} tournament */
function row(tournament) {
  const { id, entrants: count, you, round_ends_at } = tournament;
  const position = [myPosition(tournament), you?.may_rejoin && t("youCanComeBack")];
  const news = position.filter(Boolean).join(" ") || endInWords(tournament);
  return line(
    id,
    tournamentTitle(tournament),
    [stageInWords(tournament), round_ends_at && [" · ", countdown(round_ends_at)]],
    news || t("entrantCount", { count }),
  );
}

/** @param {Schema["TournamentRemoval"]} removal */
const removalRow = (removal) =>
  line(
    removal.tournament_id,
    tournamentTitle(removal),
    t("whyOut.removed"),
    removalInWords(removal),
  );

/**
 * Return the list for the home page. It has the reader's tournaments that are going on, and for two
 * weeks those that have ended or from which they were removed.
 * @param {AbortSignal} signal
 */
export function currentTournaments(signal) {
  const list = h("ul.games");
  const element = panel(t("myTournaments"), list);
  element.hidden = true;

  async function refresh() {
    const [going, ended, removals] = await Promise.all([
      get("/me/tournaments?status=open,active&limit=20", signal),
      get("/me/tournaments?status=finished,cancelled&limit=5", signal),
      get("/me/tournament-removals?limit=5", signal),
    ]);
    const rows = [
      ...removals.results.filter(({ at }) => isRecent(at)).map(removalRow),
      ...going.results.map(row),
      ...ended.results.filter(({ finished_at }) => isRecent(finished_at)).map(row),
    ];
    fill(list, rows);
    element.hidden = !rows.length;
  }

  return { element, refresh };
}

/**
 * Return a titled list of tournaments, which is hidden while it is empty.
 * @param {string} title @param {`/tournaments?${string}` | `/me/tournaments?${string}`} path
 * @param {AbortSignal} signal
 */
export function tournamentList(title, path, signal) {
  const [list, more] = [h("ul.games"), button(t("more"), () => ((pages += 1), refresh()))];
  const element = panel(title, list, more);
  let pages = 1;
  element.hidden = true;

  async function refresh() {
    const found = [];
    let next = /** @type {typeof path | null} */ (path);
    for (let left = pages; next && left--;) {
      /** @type {Schema["TournamentPage"]} */
      const page = await get(next, signal);
      found.push(...page.results);
      next = nextPath(page);
    }
    fill(list, found.map(row));
    [element.hidden, more.hidden] = [!found.length, !next];
  }

  return { element, refresh };
}
