// The form for a table of one's own. It shows the table, and who is to sit in each seat.

import { create } from "../api.js";
import { fill, go, h } from "../dom.js";
import { t } from "../i18n.js";
import { must } from "../must.js";
import { session } from "../session.js";
import { rules } from "./cards.js";
import { between, checkbox, choices, form, input, select, submit } from "./forms.js";
import { blameRating, choiceField, optionFields, optionsIn } from "./game-options.js";
import { guestField, recentOpponents } from "./guests.js";
import { avatar } from "./player.js";
import { seatName } from "./table.js";

/** @param {number} seat @param {Promise<string[]>} opponents @param {string} invited or "" */
function seatField(seat, opponents, invited) {
  const bots = rules.bots.map((bot) => [bot, seatName({ player: null, bot })]);
  const kinds = [["", t("anyoneWithLink")], ["invite", t("inviteByName")], ...bots];
  const guest = guestField({ name: `guest${seat}`, "data-rule": "guest", value: invited });
  const kind = select(
    { name: `seat${seat}`, "aria-label": t("seatNumber", { seat: seat + 1 }), onchange: show },
    kinds,
    invited && "invite",
  );
  function show() {
    guest.element.hidden = kind.value !== "invite";
    guest.control.required = !guest.element.hidden;
  }
  opponents.then(guest.suggest);
  show();
  return h("li", {}, avatar(String(seat + 1), seat), kind, guest.element);
}

/** @param {Fields} fields */
async function createGame(fields) {
  const seats = Array.from({ length: Number(fields.players) }, (_, n) => n).slice(
    fields.host ? 0 : 1,
  );
  const guests = seats.filter((seat) => fields[`seat${seat}`] === "invite");
  // The service's errors number the guests, but the form numbers the seats, so convert them.
  /** @param {Failure} problem */
  const bySeat = (problem) => {
    const error = problem.errors?.[0];
    const [, guest] = /^invite\.(\d)$/.exec(error?.field ?? "") ?? [];
    if (error && guest) error.field = `guest${guests[Number(guest)]}`;
    /** @param {number} seat */
    const named = (seat) =>
      fields[`guest${seat}`].trim().toLowerCase() === problem.player?.toLowerCase();
    if (problem.code === "refused") {
      problem.field = `guest${guests.find(named)}`;
      problem.said = t("cannotInvite", { name: problem.player });
    }
    throw problem;
  };
  const game = await create("/games", {
    ...optionsIn(fields),
    name: fields.name,
    visibility: /** @type {Schema["NewGame"]["visibility"]} */ (fields.visibility),
    players: Number(fields.players),
    seated: !fields.host,
    // If no seat was left for the link, a stranger must not get one that a guest declines.
    seats_reserved: guests.length > 0 && seats.every((seat) => fields[`seat${seat}`]),
    invite: guests.map((seat) => fields[`guest${seat}`]),
    bots: seats.flatMap((seat) => rules.bots.filter((level) => level === fields[`seat${seat}`])),
  })
    .catch(bySeat)
    .catch(blameRating(fields));
  go(`/games/${game.id}`);
}

/** @param {string} invited the name for the second seat, or "" @param {AbortSignal} signal */
export function tableForm(invited, signal) {
  const [{ players }, { username }] = [rules.options, must(session.get())];
  const opponents = recentOpponents(signal);
  const every = Array.from({ length: players.max }, (_, seat) =>
    seatField(seat, opponents, seat === 1 ? invited : ""),
  );
  const own = h("li", {}, avatar(username, 0), h("b", {}, t("youAs", { name: username })));
  const seats = h("ol.planned-seats");
  function showSeats() {
    const { host, players: size } = element.elements;
    fill(seats, [host.checked ? every[0] : own, every.slice(1, Number(size.value))]);
  }
  const hosting = checkbox(t("hostOnly"), "host");
  hosting.addEventListener("change", showSeats);
  const element = form(
    createGame,
    choices(
      t("option.players"),
      { name: "players", onchange: showSeats },
      between(players),
      players.min,
    ),
    seats,
    input(t("option.name"), { name: "name", maxlength: 100 }),
    optionFields(hosting, choiceField("visibility")),
    submit(t("createGame"), { class: "primary wide" }),
  );
  showSeats();
  return element;
}
