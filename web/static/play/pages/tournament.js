// A tournament's page. It leads with the reader's game or the podium, and has the rest in tabs.

import { all, get, write } from "../api.js";
import { setTitle } from "../attention.js";
import { fill, go, h, redraw } from "../dom.js";
import { countdown, dateTime, t, when } from "../i18n.js";
import { keepFresh } from "../live.js";
import { button, editedControls } from "../parts/forms.js";
import { invitationLink } from "../parts/invitation-link.js";
import { organiserControls } from "../parts/organising.js";
import { csvButton, isLong, podium, standingsTable } from "../parts/standings.js";
import { tableCard } from "../parts/tournament-tables.js";
import { endInWords, hasRoom, myPosition, noteInWords } from "../parts/tournament-words.js";
import { removalInWords, roundName, stageInWords } from "../parts/tournament-words.js";
import { tournamentInWords, tournamentTitle } from "../parts/tournament-words.js";
import { session } from "../session.js";
import { oneAtATime } from "../waiting.js";

const LOOK_AGAIN_MS = 5000;

/** @typedef {"standings" | "tables" | "news" | "organise"} Tab */
/** @typedef {Schema["TournamentTable"]} Table */

/** @param {PageContext} context */
export default async function tournamentPage({ root, signal, params: [id, code] }) {
  const path = /** @type {const} */ (`/tournaments/${id}`);
  const me = session.get()?.username;
  const [top, tabs, body, controls] = [h("section.panel"), h("div.tabs"), h("div"), h("div")];
  const link = invitationLink(path, signal);
  /** @type {Schema["Tournament"]} */
  let tournament;
  /** @type {Schema["TournamentStanding"][]} */
  let rows = [];
  /** The tables of the rounds that have been read. @type {Map<number, Table[]>} */
  const tables = new Map();
  /** @type {Tab | undefined} */
  let tab;
  /** The round whose tables the reader has asked for. @type {number | undefined} */
  let chosenRound;
  /** @type {Schema["TournamentRemoval"] | undefined} */
  let removal;
  let [whole, drawn, controlsDrawn] = [false, "", ""];

  const isOrganiser = () => Boolean(me) && tournament.organiser === me;
  const mayWatch = () => tournament.visibility === "public" || tournament.join_code !== null;
  const currentTables = () => tables.get(tournament.round ?? 0) ?? [];
  const myTable = () =>
    currentTables().find(
      ({ seats, status }) =>
        status === "active" &&
        seats.some(({ entrant, lives }) => entrant === tournament.you?.entrant && lives),
    );

  const join = () =>
    me ? write("POST", `${path}/join`, { code }).then(refresh) : go(`/enter/${id}/${code}`);

  async function leave() {
    const opponents = myTable()?.seats.filter(
      ({ entrant, lives }) => lives && entrant !== tournament.you?.entrant,
    );
    const stays = opponents?.some(({ entrant }) =>
      rows.some((row) => row.entrant === entrant && !row.withdrawn),
    );
    const question = !opponents
      ? "reallyWithdraw.noGame"
      : stays
        ? "reallyWithdraw"
        : "reallyWithdraw.playedOut";
    if (tournament.status !== "open" && !confirm(t(question))) return;
    await write("POST", `${path}/leave`);
    const losesSight = tournament.status === "open" && tournament.visibility === "private";
    await (losesSight && !isOrganiser() && !code ? go("/tournaments") : refresh());
  }

  /** Return what has happened to the reader, and the one thing that they can do about it. */
  function myPart() {
    const { you, status, round, rounds, final, notes, started_at, winners } = tournament;
    if (removal) return h("p.note", {}, removalInWords(removal));
    const table = myTable();
    const refereed = notes.some(
      ({ action, by, at }) =>
        by === "organiser" &&
        ["removed", "adjusted", "extended"].includes(action) &&
        at > (started_at ?? at),
    );
    const mayEnter = !you && hasRoom(tournament) && !(isOrganiser() && refereed);
    const waits =
      you &&
      !you.withdrawn &&
      !table &&
      status === "active" &&
      (round ?? 0) < rounds + Number(final);
    const position = !(you && winners.includes(you.entrant)) && myPosition(tournament);
    return [
      position && h(you?.withdrawn ? "p.note" : "p", {}, h("b", {}, position)),
      table && status === "cancelled" && h("p.note", {}, t("keepPlaying")),
      table && [
        h("ul.table-cards", {}, tableCard(table, tournament, false)),
        h("p", {}, h("a.button.primary.wide", { href: `#/games/${table.game_id}` }, t("toMyGame"))),
      ],
      waits && h("p", {}, t("nextRoundSoon")),
      you?.may_rejoin &&
        h("p", {}, button(t("comeBackIn"), join, { class: table ? "wide" : "primary wide" })),
      mayEnter && [
        h("p", {}, button(t("enter"), join, { class: isOrganiser() ? "wide" : "primary wide" })),
        h("p.quiet", {}, t(isOrganiser() ? "organiserPlays.hint" : "enteringMeans")),
      ],
    ];
  }

  function summary() {
    const { status, round, rounds, final, round_ends_at, description, notes, entrants } =
      tournament;
    const steps = Array.from({ length: rounds + Number(final) }, (_, index) =>
      h(index + 1 === round ? "i.now" : index + 1 < (round ?? 0) ? "i.done" : "i"),
    );
    const latest = notes.findLast(({ action, reason }) => action === "announced" && reason);
    const ended = endInWords(tournament);
    return [
      h("h1", {}, tournamentTitle(tournament)),
      h(
        "p.stage",
        {},
        h("b", {}, stageInWords(tournament)),
        countdown(round_ends_at) || t("entrantCount", { count: entrants }),
      ),
      status === "active" && h("div.progress", { "aria-hidden": "true" }, steps),
      ended && h("p.note", {}, ended),
      status === "finished" && podium(tournament, rows),
      myPart(),
      status === "open" && description && h("p.written", {}, h("bdi", {}, description)),
      status === "open" && h("p.quiet", {}, tournamentInWords(tournament)),
      latest &&
        h(
          "p.written.announcement",
          {},
          h("small", {}, t("fromTheOrganiser")),
          h("bdi", {}, latest.reason),
        ),
    ];
  }

  function standings() {
    const more = () => ((whole = !whole), draw());
    return [
      rows.length ? standingsTable(tournament, rows, whole) : h("p.quiet", {}, t("noEntrantsYet")),
      h(
        "p.row",
        {},
        isLong(rows) &&
          button(whole ? t("showFewer") : t("showAll", { count: rows.length }), more, {
            "data-key": "all",
          }),
        tournament.round && csvButton(rows),
      ),
      tournament.round &&
        h("p.quiet", {}, t("how.points"), tournament.final && ` ${t("how.final")}`),
    ];
  }

  function roundTables() {
    const shown = chosenRound ?? tournament.round ?? 0;
    /** @param {number} number */
    const choice = (number) =>
      button(
        number > tournament.rounds ? t("theFinal") : String(number),
        () => ((chosenRound = number), refresh()),
        {
          "aria-pressed": String(number === shown),
          "aria-label": roundName(number, number > tournament.rounds),
        },
      );
    const numbers = Array.from({ length: tournament.round ?? 0 }, (_, index) => index + 1);
    return [
      numbers.length > 1 &&
        h("p.row.rounds", {}, h("span", {}, t("roundLabel")), numbers.map(choice)),
      h(
        "ul.table-cards",
        {},
        tables.get(shown)?.map((table) => tableCard(table, tournament, mayWatch())),
      ),
    ];
  }

  function news() {
    const { notes, description, round_ends_at, organiser_plays, you, finished_at, status } =
      tournament;
    /** @param {Schema["TournamentNote"]} note */
    const line = (note) =>
      h(
        "li",
        {},
        h("small", {}, when(note.at)),
        noteInWords(note, rows),
        note.reason && h("p.written", {}, h("bdi", {}, note.reason)),
      );
    return [
      status !== "open" && description && h("p.written", {}, h("bdi", {}, description)),
      status !== "open" && h("p", {}, tournamentInWords(tournament)),
      round_ends_at && h("p.quiet", {}, t("roundEnds", { time: dateTime(round_ends_at) })),
      h("p.quiet", {}, t(organiser_plays ? "theOrganiserPlays" : "theOrganiserReferees")),
      h("ul.tournament-notes", {}, notes.map(line).reverse()),
      !isOrganiser() && invitation(),
      you &&
        !you.withdrawn &&
        !finished_at &&
        h("p", {}, button(t("leaveTournament"), leave, { class: "danger" })),
    ];
  }

  function invitation() {
    const { join_code, max_players, entrants, you } = tournament;
    const free = Math.max(max_players - entrants, 1);
    return (
      (you || isOrganiser()) &&
      (hasRoom(tournament) || join_code) &&
      link.show(`/enter/${id}/${join_code ?? ""}`, free)
    );
  }

  /** Draw the organiser's controls anew, unless that would wipe a form that is being filled in. */
  function drawControls(force = false) {
    const { notes, you, ...settings } = tournament;
    const states = currentTables().map(({ status }) => status);
    const state = JSON.stringify([
      settings,
      states,
      rows.map((row) => [row.player, row.withdrawn_reason]).sort(),
    ]);
    if (!force && (state === controlsDrawn || editedControls(controls).length)) return;
    controlsDrawn = state;
    const done = () => refresh().then(() => drawControls(true));
    fill(controls, organiserControls(tournament, rows, currentTables(), done));
  }

  function draw() {
    const { round, status } = tournament;
    tab ??= isOrganiser() && status === "open" ? "organise" : "standings";
    /** @type {[Tab, unknown, string][]} */
    const offered = [
      ["standings", true, t(round ? "standings" : "entrantsTab")],
      ["tables", round, t("tablesTab")],
      ["news", true, t("newsTab")],
      ["organise", isOrganiser(), t("organiseTab")],
    ];
    setTitle(tournamentTitle(tournament));
    fill(top, summary());
    fill(
      tabs,
      offered.map(
        ([name, wanted, text]) =>
          Boolean(wanted) &&
          button(text, () => ((tab = name), draw()), { "aria-pressed": String(tab === name) }),
      ),
    );
    controls.hidden = tab !== "organise";
    fill(body, { standings, tables: roundTables, news, organise: invitation }[tab]());
    if (isOrganiser()) drawControls();
  }

  async function findRemoval() {
    const removals = me ? await all("/me/tournament-removals?limit=200", signal) : [];
    return removals.find(({ tournament_id }) => tournament_id === id);
  }

  /** @param {Failure} problem @returns {Promise<never>} */
  async function explainAbsence(problem) {
    if (problem.code !== "not_found") throw problem;
    if (drawn) redraw();
    const removed = await findRemoval();
    problem.said = removed
      ? removalInWords(removed)
      : code
        ? t("linkIsDead")
        : t("noPlaceHere", { name: me });
    throw problem;
  }

  const refresh = oneAtATime(async () => {
    [tournament, rows] = await Promise.all([
      get(`${path}?code=${code}`, signal),
      all(`${path}/standings?limit=200&code=${code}`, signal),
    ]).catch(explainAbsence);
    for (const number of new Set([tournament.round, chosenRound])) {
      const settled = tables.get(number ?? 0)?.every(({ seats }) => seats[0].points !== null);
      if (number && !settled)
        tables.set(
          number,
          await all(`${path}/tables?round=${number}&limit=200&code=${code}`, signal),
        );
    }
    link.refresh();
    if (drawn === (drawn = JSON.stringify([tournament, rows, [...tables], chosenRound]))) return;
    const maybeRemoved = tournament.notes.some(({ action }) => action === "removed");
    if (maybeRemoved && (!tournament.you || tournament.you.withdrawn))
      removal ??= await findRemoval();
    draw();
  });

  await refresh();
  fill(root, h("div.narrow.tournament", {}, top, h("section.panel", {}, tabs, body, controls)));
  keepFresh(refresh, signal, LOOK_AGAIN_MS);
}
