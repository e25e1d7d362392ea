import { call } from "../api.js";
import { fill, go, h } from "../dom.js";
import { countdown, dateTime, t } from "../i18n.js";
import { LiveGame } from "../live-game.js";
import { button, panel } from "../parts/forms.js";
import { statusInWords, waitsForMe } from "../parts/game-list.js";
import { hand } from "../parts/hand.js";
import { ordersEditor, ordersInWords } from "../parts/orders.js";
import { moveInWords, sinceOwnMove, storyList } from "../parts/story.js";
import { gameTable, gameTitle, hearts, positionOf, seatNames } from "../parts/table.js";
import { optionsInWords, waitingRoom } from "../parts/waiting-room.js";

const RECENT_FOR_SPECTATORS = 8;

export default async function gamePage({ root, signal, params: [id] }) {
  const live = new LiveGame(id, signal, draw);
  // These stay put while their contents change, so that what is open or half filled in remains so.
  const [table, recent, whole, editor, about] = Array.from({ length: 5 }, () => h("div"));
  const inForce = h("small");
  const orders = h("details.panel", {}, h("summary", {}, t("orders"), inForce), editor);
  const announcer = h("p.for-screen-readers", { role: "status" });
  const layout = h(
    "div.play",
    {},
    table,
    h(
      "div.side",
      {},
      h("section.panel", {}, recent, h("details", {}, h("summary", {}, t("wholeGame")), whole)),
      orders,
      about,
    ),
    announcer,
  );
  let editing;
  let announced;

  const post = (route) => call("POST", `/games/${id}/${route}`);
  const resign = () => confirm(t("reallyResign")) && post("resign").then(live.refresh);
  const rematch = async () => go(`/games/${(await post("rematch")).id}`);

  function myPlace(game) {
    const me = game.you && game.seats[game.you.seat];
    const banner = h(
      `p.banner.${waitsForMe(game) || game.winners?.includes(me?.seat) ? "bright" : ""}`,
      {},
      h("strong", {}, live.sending ? t("sending") : statusInWords(game)),
      countdown(game.turn?.deadline),
    );
    if (!game.turn) {
      const again =
        me && button(t(game.rematch_id ? "joinRematch" : "rematch"), rematch, { class: "primary" });
      const replay =
        game.version > 0 && h("a.button", { href: `#/games/${id}/replay` }, t("replay"));
      return [banner, h("p.row", {}, again, replay)];
    }
    if (!me) return banner;
    const facts = [
      me.player,
      !me.lives && t("out"),
      me.misses > 0 && t("missed", { count: me.misses }),
    ];
    return [
      banner,
      hand(game, live.sending, (card) => live.play(card)),
      h("p.me", {}, facts.filter(Boolean).join(" · "), hearts(me.lives, game.rules.lives)),
    ];
  }

  function drawOrders(game) {
    orders.hidden = !game.turn || !game.seats[game.you?.seat]?.lives;
    if (orders.hidden) return;
    inForce.textContent = ordersInWords(game.you.orders);
    const subject = JSON.stringify([game.you.hand, game.you.hand_version, game.you.orders]);
    if (subject !== editing) fill(editor, ordersEditor(game, live.refresh));
    editing = subject;
  }

  function draw() {
    const game = live.view;
    document.title = `${waitsForMe(game) ? `${t("yourTurn")} · ` : ""}${gameTitle(game)}`;
    if (game.status === "open") return fill(root, waitingRoom(game, live.refresh));
    if (!layout.isConnected) fill(root, layout);
    const names = seatNames(game.seats);
    const moves = live.moves.slice(0, game.version);
    const title = h("h1.game-title", {}, gameTitle(game));
    const place = myPlace(game);
    const mySeat = game.turn && game.you?.seat;
    const surface = game.version
      ? gameTable(positionOf(game), mySeat, place)
      : h("section.felt", {}, place);
    fill(table, [title, surface], ".hand button:not([aria-disabled])", ".hand button", ".primary");
    const news = game.you
      ? sinceOwnMove(moves, game.you.seat)
      : moves.slice(-RECENT_FOR_SPECTATORS);
    fill(recent, [
      h("h2", {}, t(game.you ? "sinceYourMove" : "latestMoves")),
      storyList(news, names),
    ]);
    fill(whole, storyList(moves, names));
    drawOrders(game);
    const notes = game.notes.map((note) =>
      h(
        "p.note",
        {},
        `${dateTime(note.at)} · ${t(`note.${note.action}`) || note.action}: ${note.reason}`,
      ),
    );
    fill(
      about,
      panel(
        t("thisGame"),
        h("p.quiet", {}, optionsInWords(game)),
        notes,
        !orders.hidden && button(t("resign"), resign),
      ),
    );
    if (announced < game.version) {
      announcer.textContent = [
        ...moves.slice(announced).map((move) => moveInWords(move, names)),
        statusInWords(game),
      ].join(" ");
    }
    announced = game.version;
  }

  await live.start();
}
