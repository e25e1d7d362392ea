// Sentences about a tournament: where it stands, where the reader stands, and what a note says.

import { dateTime, duration, language, listed, t, tIfAny } from "../i18n.js";
import { optionsInWords } from "./game-facts.js";

/** @typedef {Schema["Tournament"]} Tournament */
/** @typedef {Schema["TournamentStanding"]} Row */

/** @param {{ name: string }} tournament */
export const tournamentTitle = ({ name }) => name || t("unnamedTournament");

/** @param {number | null} round @param {boolean} final */
export const roundName = (round, final) => (final ? t("theFinal") : t("round", { round }));

/** @param {number} points */
export const figure = (points) => points.toLocaleString(language(), { maximumFractionDigits: 2 });

/** @param {number} points */
export const signed = (points) => `${points > 0 ? "+" : ""}${figure(points)}`;

/** @param {{ player: string | null }} [entrant] */
export const nameOf = (entrant) => entrant?.player ?? t("deleted");

/** Return whether the tournament takes new entries, if it has room. @param {Schema["TournamentPreview"]} tournament */
export const takesEntries = ({ status, late_entry, round, rounds }) =>
  status === "open" || (status === "active" && late_entry && (round ?? 0) < rounds);

/** @param {Schema["TournamentPreview"]} tournament */
export const hasRoom = (tournament) =>
  takesEntries(tournament) && tournament.entrants < tournament.max_players;

/** @param {Schema["TournamentPreview"]} tournament */
export function stageInWords({ status, round, rounds, starts_at, entrants, max_players }) {
  if (status === "active")
    return (round ?? 0) > rounds ? t("theFinal") : t("roundOf", { round, count: rounds });
  if (status !== "open") return t(`stage.${status}`);
  const full = entrants >= max_players;
  const start = starts_at && t("startsOn", { time: dateTime(starts_at) });
  return [full ? t("stage.full") : !start && t("stage.open"), start].filter(Boolean).join(" · ");
}

/** Return why it ended, if it did not simply run its course. @param {Tournament} tournament */
export function endInWords({ status, end_reason, notes }) {
  const note = notes.find(({ action }) => action === "cancelled");
  const cause = end_reason === "cancelled" && note ? `cancelled.${note.by}` : end_reason;
  return [tIfAny(`ended.${status}.${cause}`), note?.reason && t("reasonGiven", note)]
    .filter(Boolean)
    .join(" ");
}

/** Return the short reason why an entrant is out, for the standings. @param {Row} row */
export const whyOut = ({ withdrawn_reason, absence, player }) =>
  player && withdrawn_reason && (tIfAny(`whyOut.${absence ?? withdrawn_reason}`) || t("withdrawn"));

/** Return what has happened to the reader in this tournament. @param {Tournament} tournament */
export function myPosition({ you, status, round, rounds, winners, entrants: count }) {
  if (!you || status === "cancelled") return "";
  if (winners.includes(you.entrant)) return t("youAreChampion", { count: 1 });
  if (you.withdrawn_reason && (status === "active" || you.ranked_last))
    return tIfAny(`youAreOut.${you.absence ?? you.withdrawn_reason}`) || t("withdrawn");
  if (status === "open") return t("youHaveEntered");
  if (status === "finished") return t("youCame", { place: you.rank, count });
  if ((round ?? 0) > rounds) return t(you.in_final ? "youAreInTheFinal" : "youMissedTheFinal");
  return t("yourRank", { rank: you.rank, count });
}

/** @param {Schema["TournamentNote"]} note @param {Row[]} rows */
export function noteInWords({ action, by, entrant, changed, points, seconds, table }, rows) {
  return tIfAny(`tournamentNote.${action}${table ? ".table" : ""}`, {
    who: tIfAny(`actor.${by}`),
    name: rows.find((row) => row.entrant === entrant)?.player ?? t("anEntrant"),
    fields: listed(changed.map((field) => tIfAny(`changed.${field}`) || field)),
    points: signed(points ?? 0),
    time: duration(seconds ?? 0),
    table,
  });
}

/** @param {Schema["TournamentRemoval"]} removal */
export const removalInWords = ({ by, reason }) =>
  [t("removedYou", { who: tIfAny(`actor.${by}`) }), reason && t("reasonGiven", { reason })]
    .filter(Boolean)
    .join(" ");

/** @param {Schema["TournamentPreview"]} tournament */
export const tournamentInWords = ({ organiser, rounds, final, table_size, round_seconds, game }) =>
  [
    organiser && t("organisedBy", { name: organiser }),
    t(final ? "roundsAndAFinal" : "roundsOnly", { count: rounds }),
    t("tablesOf", { count: table_size }),
    round_seconds && t("aRound", { time: duration(round_seconds) }),
    optionsInWords({ ...game, rules: game }),
  ]
    .filter(Boolean)
    .join(" · ");
