import { write } from "../api.js";
import { go, h, toast } from "../dom.js";
import { dateTime, duration, t } from "../i18n.js";
import { button, field } from "./forms.js";
import { session } from "../session.js";
import { freeSeats } from "./game-list.js";
import { gameTitle, seatNames } from "./table.js";

export const optionsInWords = ({ rules, clock }) =>
  [
    t(`mode.${rules.mode}`),
    t("livesLeft", { count: rules.lives }),
    t("cardCount", { count: rules.hand_size }),
    t("aTurn", { time: duration(clock.turn_seconds) }),
    clock.reserve_seconds && t("withReserve", { time: duration(clock.reserve_seconds) }),
    !clock.breaks && t("noBreaks"),
  ]
    .filter(Boolean)
    .join(" · ");

function invitation(game) {
  const link = `${location.origin}/#/join/${game.id}/${game.join_code ?? ""}`;
  const box = h("input", {
    readonly: true,
    value: link,
    "data-key": "link",
    onfocus: () => box.select(),
  });
  async function copy() {
    box.select();
    // The clipboard API exists only over HTTPS.
    await (navigator.clipboard?.writeText(link) ?? document.execCommand("copy"));
    toast(t("copied"));
  }
  const share = navigator.share && button(t("share"), () => navigator.share({ url: link }));
  return [
    field(t("inviteLink"), box),
    h("p.row", {}, button(t("copy"), copy, { class: "primary" }), share),
  ];
}

export function waitingRoom(game, refresh) {
  const me = session.get()?.username;
  const post = (route) => write("POST", `/games/${game.id}/${route}`);
  const leave = () => post("leave").then(() => go("/"));
  const cancel = () => confirm(t("reallyCancel")) && leave();
  const free = freeSeats(game);
  const mine = me && game.creator === me;
  return h(
    "section.panel.narrow",
    {},
    h("h1", {}, gameTitle(game)),
    h("p.quiet", {}, optionsInWords(game)),
    h("h2", {}, t("waitingForPlayers")),
    h(
      "ol.chairs",
      {},
      seatNames(game.seats).map((name) => h("li", {}, name)),
      game.invited.map((name) => h("li.free", {}, t("invitedName", { name }))),
      Array.from({ length: free }, () => h("li.free", {}, t("freeSeat"))),
    ),
    h("p.quiet", {}, t("expiresAt", { time: dateTime(game.expires_at) })),
    game.you && free > 0 && invitation(game),
    h(
      "p.row",
      {},
      !game.you &&
        (free > 0 || game.invited.includes(me)) &&
        button(t("join"), () => (me ? post("join").then(refresh) : go(`/join/${game.id}`)), {
          class: "primary",
        }),
      mine && game.seats.length > 1 && button(t("startNow"), () => post("start").then(refresh)),
      game.you && (mine ? button(t("cancelGame"), cancel) : button(t("leave"), leave)),
      game.invited.includes(me) && button(t("decline"), leave),
    ),
  );
}
