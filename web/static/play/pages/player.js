// A player's profile, with blocking and reporting. `gameId` is the game that led here, if any.

import { all, get, once, Problem } from "../api.js";
import { fill, h, toast } from "../dom.js";
import { date, dateTime, duration, language, t } from "../i18n.js";
import { reword } from "../parts/form-errors.js";
import { button, field, folded, form, panel, select, submit } from "../parts/forms.js";
import { gameList } from "../parts/game-list.js";
import { statusLine } from "../parts/layout.js";
import { avatar, playerRow, profileLink, staffMark } from "../parts/player.js";
import { ratingSummary } from "../parts/rating.js";
import { gameTitle } from "../parts/table.js";
import { tournamentTitle } from "../parts/tournament-words.js";
import { session } from "../session.js";

const REASONS = /** @type {const} */ (["name", "chat", "cheating", "other"]);

/** @param {Schema["Profile"]} profile */
function figures({ games_played, wins, missed_share, usual_reply_seconds }) {
  /** @param {string | number} value @param {Phrase} label */
  const figure = (value, label) => h("li", {}, h("b", {}, value), " ", h("small", {}, t(label)));
  const missed = missed_share?.toLocaleString(language(), { style: "percent" });
  return h(
    "ul.figures",
    {},
    figure(games_played, "profile.games"),
    figure(wins, "profile.wins"),
    usual_reply_seconds !== null && figure(duration(usual_reply_seconds), "profile.reply"),
    missed && figure(missed, "profile.missed"),
  );
}

// A name like this may be taken for staff's, so its profile says that it is not.
const SOUNDS_OFFICIAL = /admin|mod|staff|support|beheer|official|super.?5|system/i;

/**
 * Return a <select> of recent games with this player, for a report. A moderator can read a game's
 * chat only if the report names that game.
 * @param {string} username @param {string} gameId @param {AbortSignal} signal
 */
function gameChoice(username, gameId, signal) {
  const control = select({ name: "game_id", "data-for": "game_needed" }, [
    [gameId, t(gameId ? "thisGame" : "noGame")],
  ]);
  get("/me/games?order=activity&limit=50", signal).then(({ results }) => {
    const shared = results.filter((game) => game.seats.some(({ player }) => player === username));
    for (const game of shared.filter(({ id }) => id !== gameId))
      control.append(
        h("option", { value: game.id }, `${gameTitle(game)} · ${dateTime(game.created_at)}`),
      );
  });
  return control;
}

/**
 * Return the button that blocks a player or unblocks them. `show` is told which is the case.
 * @param {string} name @param {boolean} blocked @param {(blocked: boolean) => void} show
 */
function blockButton(name, blocked, show) {
  const element = button("", async () => {
    await once(blocked ? "DELETE" : "PUT", `/me/blocks/${name}`);
    blocked = !blocked;
    draw();
  });
  function draw() {
    element.textContent = t(blocked ? "unblock" : "block");
    element.className = blocked ? "" : "danger";
    show(blocked);
  }
  draw();
  return element;
}

/** @param {string} username @param {string} gameId @param {AbortSignal} signal */
function reportForm(username, gameId, signal) {
  /** @param {Schema["ReportRequest"]} fields */
  async function send({ reason, text, game_id }) {
    if (reason === "chat" && !game_id) throw new Problem({ code: "game_needed" });
    await once("POST", "/reports", { player: username, reason, text, game_id: game_id || null });
    element.open = false;
    element.querySelector("form")?.reset();
    toast(t("reported"));
  }
  const reasons = REASONS.map((reason) => [reason, t(`reason.${reason}`)]);
  const element = folded(
    t("report"),
    form(
      send,
      field(t("reportReason"), select({ name: "reason" }, reasons)),
      field(t("reportGame"), gameChoice(username, gameId, signal)),
      field(
        t("reportText"),
        h("textarea", { name: "text", maxlength: 1000, rows: 4 }),
        t("reportHint"),
      ),
      submit(t("sendReport")),
    ),
  );
  return element;
}

/** @param {Schema["Title"]} won */
const title = (won) =>
  h(
    "li",
    {},
    h(
      "a",
      { href: `#/tournaments/${won.tournament_id}` },
      t("winnerOf", { name: tournamentTitle(won) }),
    ),
    h(
      "small",
      {},
      t("entrantCount", { count: won.entrants }),
      " · ",
      dateTime(won.finished_at ?? ""),
    ),
  );

/** @param {Schema["Opponent"]} opponent */
function headToHead({ player, games, above, below }) {
  const record = t("headToHead.record", { count: games, above, below });
  return h(
    "li",
    {},
    playerRow(avatar(player), profileLink(player), record),
    h("b.score", { "aria-hidden": "true" }, `${above}–${below}`),
  );
}

/** @param {PageContext} context */
export default async function playerPage({ root, signal, params: [username, gameId] }) {
  const [player, blocks] = await Promise.all([
    get(`/players/${username}`, signal).catch(reword("not_found", t("noSuchPlayer"))),
    session.get() && all("/me/blocks?limit=200", signal),
  ]);
  const name = player.username;
  const blocked = blocks?.some((block) => block.player === name);
  const someoneElse = session.get() && session.get()?.username !== name;
  const against = someoneElse ? `player=${name}` : "limit=10";
  const recent = gameList(t("recentGames"), [{ path: `/players/${name}/games` }], signal, {
    wanted: 5,
  });
  const [history, opponents] = await Promise.all([
    player.rating && all(`/players/${name}/ratings?limit=200`, signal),
    session.get() && get(`/me/opponents?${against}`, signal).then((page) => page.results),
    recent.refresh(),
  ]);
  const action = h("div");
  /** @param {boolean} isBlocked */
  const showAction = (isBlocked) =>
    fill(
      action,
      isBlocked
        ? statusLine(t("youBlock", { name }))
        : h("p", {}, h("a.button.primary.wide", { href: `#/new/${name}` }, t("inviteToAGame"))),
    );
  const about = h(
    "section.panel",
    {},
    h(
      "div.portrait",
      {},
      avatar(name),
      h(
        "div",
        {},
        h("h1", {}, name, player.staff && staffMark()),
        h("small", {}, t("profile.since", { time: date(player.created_at) })),
      ),
    ),
    (player.staff || SOUNDS_OFFICIAL.test(name)) &&
      h("p", {}, t(player.staff ? "isStaff" : "isNotStaff")),
    player.bot && h("p", {}, t("program.is")),
    figures(player),
    action,
    player.titles.length > 0 && h("ul.titles", {}, player.titles.map(title)),
  );
  const back =
    gameId && h("p", {}, h("a", { href: `#/games/${gameId}` }, "‹ ", t("backToTheGame")));
  const rating = panel(t("rating"), ratingSummary(player.rating, history ?? []));
  const trouble =
    someoneElse &&
    panel(
      t("troubleWith"),
      reportForm(name, gameId, signal),
      h("p", {}, blockButton(name, Boolean(blocked), showAction)),
      h("small", {}, t("blockHint")),
    );
  const record =
    opponents &&
    opponents.length > 0 &&
    panel(
      t(someoneElse ? "headToHead" : "headToHead.all"),
      h("ul.items", {}, opponents.map(headToHead)),
    );
  fill(root, h("div.narrow", {}, back, about, rating, record, recent.element, trouble));
}
