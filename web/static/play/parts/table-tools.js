// What the creator of an open game can add to it, or change about it.

import { Problem, write } from "../api.js";
import { fill, h, toast } from "../dom.js";
import { t, tIfAny } from "../i18n.js";
import { session } from "../session.js";
import { rules } from "./cards.js";
import { reword } from "./form-errors.js";
import { between, checkbox, editedControls, field, folded, form, input } from "./forms.js";
import { panel, select, submit } from "./forms.js";
import { freeSeats } from "./game-status.js";
import { guestField, recentOpponents } from "./guests.js";

/** @param {Seat[]} seats */
export const botsOf = (seats) => seats.flatMap((seat) => seat.bot ?? []);

/** @param {Game} game */
const namesAt = (game) => [...game.seats.flatMap(({ player }) => player ?? []), ...game.invited];

/** Say why a table cannot grow, if that is the problem. @param {Failure} problem @returns {never} */
function blameTheDeck(problem) {
  const error = problem.errors?.[0];
  if (error?.field === "players" && /deck/i.test(error.detail)) problem.said = t("deckTooSmall");
  throw problem;
}

/** @param {Game} game @param {(change: Schema["GameChange"]) => Promise<unknown>} patch */
function optionsForm(game, patch) {
  /** @param {Fields} fields @param {Set<string>} edited */
  async function save({ name, visibility, players, seats_reserved }, edited) {
    const size = edited.has("players") ? Number(players) : undefined;
    if (size === game.seats.length && !confirm(t("reallyFillTable"))) return;
    const shown = /** @type {Schema["GameChange"]["visibility"]} */ (visibility);
    // A change of size or visibility frees the seats, unless it says otherwise.
    const touchesSeats = ["seats_reserved", "players", "visibility"].some((key) => edited.has(key));
    await patch({
      name: edited.has("name") ? name : undefined,
      visibility: edited.has("visibility") ? shown : undefined,
      players: size,
      seats_reserved: touchesSeats ? Boolean(seats_reserved) : undefined,
    });
    toast(t("saved"));
  }
  const { players, visibility } = rules.options;
  const sizes = between({ ...players, min: Math.max(game.rules.players - freeSeats(game), 2) });
  const kinds = visibility.values.map((value) => [value, tIfAny(`visibility.${value}`)]);
  return form(
    save,
    input(t("option.name"), { name: "name", maxlength: 100, value: game.name }),
    field(t("option.players"), select({ name: "players" }, sizes, game.rules.players)),
    field(
      t("option.visibility"),
      select({ name: "visibility" }, kinds, game.visibility),
      t("visibilityChangesLink"),
    ),
    checkbox(t("option.seats_reserved"), "seats_reserved", game.seats_reserved),
    submit(t("saveGame")),
  );
}

/** @param {LiveGame} live */
export function tableTools(live) {
  /** @type {Promise<string[]> | undefined} */
  let opponents;

  /** @param {Schema["GameChange"]} change */
  const patch = async (change) =>
    live.adopt(await write("PATCH", live.path, change).catch(blameTheDeck));

  /**
   * Add a guest or a bot, with an extra seat if the table is full. The list that is sent replaces
   * the stored one, so the game is refreshed first.
   * @param {(game: Game) => Schema["GameChange"]} change
   */
  async function add(change) {
    await live.refresh();
    const game = live.view;
    const players = freeSeats(game) ? undefined : game.rules.players + 1;
    await patch({ ...change(game), players, seats_reserved: game.seats_reserved });
  }

  /** @param {Fields} fields */
  async function invite({ guest }) {
    await add((game) => {
      if (namesAt(game).some((name) => name.toLowerCase() === guest.trim().toLowerCase()))
        throw new Problem({ code: "already_at_table" });
      return { invite: [...game.invited, guest] };
    }).catch((problem) => {
      if (problem.errors?.[0].field.startsWith("invite")) problem.errors[0].field = "guest";
      reword("refused", t("cannotInvite", { name: guest }))(problem);
    });
    inviting.reset();
  }

  /** @param {{ level: BotLevel }} fields */
  function addBot({ level }) {
    const fillsTheTable = freeSeats(live.view) === 1 && !live.view.invited.length;
    if (fillsTheTable && !confirm(t("reallyAddTheLastBot"))) return;
    return add((game) => ({ bots: [...botsOf(game.seats), level] }));
  }

  const guest = guestField({
    name: "guest",
    required: true,
    "data-for": "refused already_at_table",
  });
  const levels = rules.bots.map((level) => [level, t(`bot.${level}`) || level]);
  const inviting = form(
    invite,
    h("div.with-button", {}, guest.element, h("button", {}, t("invite"))),
  );
  const addingBot = form(
    addBot,
    h(
      "div.with-button",
      {},
      field(t("botLevel"), select({ name: "level" }, levels, "steady")),
      h("button", {}, t("addBot")),
    ),
  );
  const options = h("div");
  const element = panel(t("yourTable"), inviting, addingBot, folded(t("changeGame"), options));

  /** @param {Schema["GameChange"]} change @returns {Promise<void>} */
  const saveOptions = (change) => patch(change).then(drawOptions);
  const drawOptions = () => fill(options, optionsForm(live.view, saveOptions));

  function draw() {
    const game = live.view;
    element.hidden = !game.creator || game.creator !== session.get()?.username;
    if (element.hidden) return;
    inviting.hidden = !freeSeats(game) && game.rules.players === rules.options.players.max;
    addingBot.hidden = inviting.hidden || game.rated;
    if (!editedControls(options).length) drawOptions();
    (opponents ??= recentOpponents(live.signal)).then((names) =>
      guest.suggest(names.filter((name) => !namesAt(live.view).includes(name))),
    );
  }

  return { element, draw };
}
