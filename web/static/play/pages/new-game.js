import { create } from "../api.js";
import { fill, go, h } from "../dom.js";
import { t } from "../i18n.js";
import { rules } from "../parts/cards.js";
import { checkbox, field, form, input, panel, select, submit } from "../parts/forms.js";
import {
  blameRating,
  choiceField,
  number,
  optionFields,
  optionsIn,
} from "../parts/game-options.js";
import { guestField, recentOpponents } from "../parts/guests.js";
import { matchForm, playABot } from "../parts/matching.js";

/** @param {number} seat @param {Promise<string[]>} opponents @param {string} invited or "" */
function seatField(seat, opponents, invited) {
  const bots = rules.bots.map((level) => [
    level,
    t("botName", { level: t(`bot.${level}`) || level }),
  ]);
  const {
    element: guest,
    control,
    suggest,
  } = guestField({
    name: `guest${seat}`,
    "data-rule": "guest",
    value: invited,
    required: Boolean(invited),
  });
  opponents.then(suggest);
  /** @param {{ target: HTMLSelectElement }} event */
  const onchange = ({ target }) => {
    guest.hidden = target.value !== "invite";
    control.required = !guest.hidden;
  };
  guest.hidden = !invited;
  const kinds = [["", t("anyoneWithLink")], ["invite", t("inviteByName")], ...bots];
  return h(
    "div",
    {},
    field(
      t("seatNumber", { seat: seat + 1 }),
      select({ name: `seat${seat}`, onchange }, kinds, invited && "invite"),
    ),
    guest,
  );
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
    seats_reserved: Boolean(fields.seats_reserved),
    invite: guests.map((seat) => fields[`guest${seat}`]),
    bots: seats.flatMap((seat) => rules.bots.filter((level) => level === fields[`seat${seat}`])),
  })
    .catch(bySeat)
    .catch(blameRating(fields));
  go(`/games/${game.id}`);
}

/** @param {PageContext} context */
export default async function newGamePage({ root, signal, params: [invited] }) {
  const opponents = recentOpponents(signal);
  const { players } = rules.options;
  const every = Array.from({ length: players.max }, (_, seat) =>
    seatField(seat, opponents, seat === 1 ? invited : ""),
  );
  const chairs = h("div.fields", {}, every.slice(1, players.min));
  function onchange() {
    const { host, players: size } = options.elements;
    chairs.replaceChildren(...every.slice(host.checked ? 0 : 1, Number(size.value)));
  }
  const hosting = checkbox(t("hostOnly"), "host");
  hosting.addEventListener("change", onchange);
  const options = form(
    createGame,
    input(t("option.name"), { name: "name", maxlength: 100 }),
    h("div.fields", {}, number("players", players, { onchange }), choiceField("visibility")),
    chairs,
    optionFields(checkbox(t("option.seats_reserved"), "seats_reserved"), hosting),
    submit(t("createGame")),
  );
  const bot = form(() => playABot(), submit(t("playABot")));
  const ways = [
    !invited && panel(t("rightNow"), bot, matchForm()),
    panel(t("withFriends"), options),
    panel(t("tournaments"), h("a.button", { href: "#/tournaments/new" }, t("newTournament"))),
  ];
  fill(root, h("div.narrow", {}, h("h1", {}, t("newGame")), ways));
}
