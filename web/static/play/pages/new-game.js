// The three ways to start a game: with friends, with strangers, and against bots.

import { fill, h } from "../dom.js";
import { duration, t, tIfAny } from "../i18n.js";
import { rules } from "../parts/cards.js";
import { between, checkbox, choices, form, submit } from "../parts/forms.js";
import { PACES } from "../parts/game-options.js";
import { pageTabs } from "../parts/layout.js";
import { findAGame, playABot } from "../parts/matching.js";
import { tableForm } from "../parts/table-form.js";

function matchForm() {
  /** @param {Fields} fields */
  const send = ({ players, mode, turn_seconds, rated }) =>
    findAGame({
      players: Number(players),
      mode: /** @type {Schema["MatchRequest"]["mode"]} */ (mode),
      turn_seconds: Number(turn_seconds),
      rated: Boolean(rated),
    });
  const { players, mode } = rules.options;
  const modes = mode.values.map((value) => [value, tIfAny(`mode.${value}`)]);
  const paces = PACES.map((seconds) => [seconds, duration(seconds)]);
  return form(
    send,
    h("p", {}, t("find.hint")),
    choices(t("option.players"), { name: "players" }, between(players), players.min),
    choices(t("option.turn_seconds"), { name: "turn_seconds" }, paces, 86400, t("pace.hint")),
    choices(
      t("option.mode"),
      { name: "mode", "data-rule": "rated" },
      modes,
      mode.default,
      t("mode.hint"),
    ),
    h("div.field", {}, checkbox(t("option.rated"), "rated")),
    submit(t("findAGame"), { class: "primary wide" }),
  );
}

function botForm() {
  const levels = rules.bots.map((level) => [level, t(`bot.${level}`) || level]);
  const counts = between({ min: 1, max: rules.options.players.max - 1 });
  return form(
    ({ level, count }) => playABot(/** @type {BotLevel} */ (level), Number(count)),
    h("p", {}, t("bots.hint")),
    choices(t("botStrength"), { name: "level" }, levels, "steady", t("botStrength.hint")),
    choices(t("botCount"), { name: "count" }, counts, 1),
    submit(t("startTheGame"), { class: "primary wide" }),
  );
}

/** @param {PageContext} context */
export default async function newGamePage({ root, signal, params: [way, invited] }) {
  const tabs = pageTabs(`/${way}`, [
    ["/new", t("withFriends")],
    ["/find", t("withStrangers")],
    ["/bots", t("withBots")],
  ]);
  const options =
    way === "find" ? matchForm() : way === "bots" ? botForm() : tableForm(invited, signal);
  const tournament = h("a", { href: "#/tournaments/new" }, t("newTournament"));
  fill(
    root,
    h(
      "div.narrow",
      {},
      h("h1", {}, t("newGame")),
      h("section.panel", {}, tabs, options),
      h("p.aside", {}, t("forABigGroup"), " ", tournament),
    ),
  );
}
