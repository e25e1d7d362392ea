// A tournament's standings, its podium, and the file for a spreadsheet.

import { h } from "../dom.js";
import { listed, t } from "../i18n.js";
import { button } from "./forms.js";
import { avatar } from "./player.js";
import { figure, nameOf, signed, whyOut } from "./tournament-words.js";

/** @typedef {Schema["TournamentStanding"]} Row */

const LEADERS = 10;
const TIE_BREAKS = /** @type {const} */ (["wins", "opponents_points"]);
const IN_A_FILE = /** @type {const} */ ([
  "rank",
  "player",
  "points",
  "wins",
  "games",
  "opponents_points",
  "withdrawn",
  "withdrawn_reason",
  "adjustment",
  "final_place",
]);

/**
 * Return the standings as CSV. A name that does not start with a letter gets an apostrophe, or a
 * spreadsheet would take it for a number or a formula.
 * @param {Row[]} rows
 */
export function standingsAsCsv(rows) {
  /** @param {Row[typeof IN_A_FILE[number]]} value */
  const cell = (value) =>
    typeof value === "string" ? `"${/^[a-z]/i.test(value) ? "" : "'"}${value}"` : (value ?? "");
  const rounds = rows[0]?.round_points.map((_, index) => `round_${index + 1}`) ?? [];
  const lines = [
    [...IN_A_FILE, ...rounds],
    ...rows.map((row) => [...IN_A_FILE.map((name) => row[name]), ...row.round_points].map(cell)),
  ];
  return lines.map((line) => `${line.join(",")}\r\n`).join("");
}

/** @param {Row[]} rows */
export const csvButton = (rows) =>
  button(t("saveCsv"), () => {
    const href = URL.createObjectURL(new Blob([standingsAsCsv(rows)], { type: "text/csv" }));
    h("a", { href, download: "standings.csv" }).click();
  });

/** Return the winners and the runners-up. @param {Schema["Tournament"]} tournament @param {Row[]} rows */
export function podium({ winners, you }, rows) {
  if (!winners.length) return h("p", {}, h("b", {}, t("nobodyWon")));
  const names = rows.filter(({ entrant }) => winners.includes(entrant)).map(nameOf);
  const phrase = you && winners.includes(you.entrant) ? "youAreChampion" : "champion";
  /** @param {number} rank */
  function step(rank) {
    const on = rows.filter((row) => row.rank === rank && !row.ranked_last);
    const people = on.slice(0, 3).map((row) => [avatar(nameOf(row)), h("b", {}, nameOf(row))]);
    const more = on.length > 3 && h("small", {}, `+${on.length - 3}`);
    return on.length > 0 && h(`li.step-${rank}`, {}, people, more, h("span.block", {}, rank));
  }
  return [
    h("p.champion", {}, t(phrase, { names: listed(names), count: names.length })),
    h("ol.podium", {}, [1, 2, 3].map(step)),
  ];
}

/**
 * Return the entrants who would be in the final if it were drawn now, or who are in it.
 * @param {Schema["Tournament"]} tournament @param {Row[]} rows
 */
export function finalists({ final, status, table_size }, rows) {
  const drawn = rows.filter((row) => row.in_final && !row.ranked_last);
  if (drawn.length || !final || status !== "active") return drawn;
  return rows.filter((row) => !row.withdrawn).slice(0, table_size);
}

/** Return a row's result in each round, and whatever else explains its rank. @param {Row} row @param {Row[]} beside */
function results(row, beside) {
  const chips = row.round_points.map((points, index) =>
    h(
      points === 1 ? "span.chip.won" : "span.chip",
      { title: t("round", { round: index + 1 }) },
      points === null ? "–" : figure(points),
    ),
  );
  const tied = beside.filter((other) => other?.points === row.points && !other.final_place);
  const deciding = new Set(tied.map((other) => TIE_BREAKS.find((by) => other[by] !== row[by])));
  const tieBreaks = TIE_BREAKS.filter((by) => deciding.has(by) && !row.final_place);
  return h(
    "span.chips",
    {},
    chips,
    row.adjustment !== 0 &&
      h("span.chip.adjusted", {}, t("adjustedBy", { points: signed(row.adjustment) })),
    row.final_place && h("span.chip.won", {}, t("finalPlace", { place: row.final_place })),
    tieBreaks.map((by) => h("small", {}, t(`tieBreak.${by}`, { value: figure(row[by]) }))),
  );
}

/**
 * Return the standings. Unless `whole`, a long list shows the leaders and those around the reader.
 * @param {Schema["Tournament"]} tournament @param {Row[]} rows @param {boolean} whole
 */
export function standingsTable(tournament, rows, whole) {
  const { you, round } = tournament;
  const mine = rows.findIndex(({ entrant }) => entrant === you?.entrant);
  const inTheFinal = finalists(tournament, rows);
  const lineAfter = inTheFinal.length < rows.length && inTheFinal.at(-1);
  const tiedAtTheLine = rows.some(
    (row) =>
      lineAfter && row.rank === lineAfter.rank && !row.withdrawn && !inTheFinal.includes(row),
  );
  /** @param {number} index */
  const isShown = (index) =>
    whole || !isLong(rows) || index < LEADERS || (mine >= 0 && Math.abs(index - mine) <= 1);
  /** @param {string} kind @param {string} text */
  const divider = (kind, text) => h(`tr.${kind}`, {}, h("td", { colspan: 3 }, text));

  /** @param {Row} row @param {number} index */
  function line(row, index) {
    if (!isShown(index)) return isShown(index - 1) && divider("gap", "…");
    const name = row.player ? h("a", { href: `#/players/${row.player}` }, row.player) : nameOf(row);
    const marks = [row.bot && t("programTag"), whyOut(row)].filter(Boolean);
    return [
      h(
        row.withdrawn ? "tr.out" : "tr",
        { "aria-current": index === mine && "true" },
        h("td", {}, round ? row.rank : index + 1),
        h(
          "th",
          { scope: "row" },
          name,
          marks.map((text) => h("span.tag", {}, text)),
          round && results(row, [rows[index - 1], rows[index + 1]]),
        ),
        h("td.points", {}, round && figure(row.points)),
      ),
      row === lineAfter &&
        divider(
          "final-line",
          t(row.in_final ? "line.drawn" : tiedAtTheLine ? "line.tied" : "line.now"),
        ),
    ];
  }
  const titles = [t("column.rank"), t("column.player"), t("column.points")];
  const head =
    round &&
    h(
      "tr",
      {},
      titles.map((text) => h("th", { scope: "col" }, text)),
    );
  return h("table.ranks.entrants", {}, h("tbody", {}, head, rows.map(line)));
}

/** @param {Row[]} rows */
export const isLong = (rows) => rows.length > LEADERS + 2;
