import { write } from "../api.js";
import { setTitle } from "../attention.js";
import { fill, h, redraw } from "../dom.js";
import { dateTime, t } from "../i18n.js";
import { LiveGame } from "../live-game.js";
import { keepFresh } from "../live.js";
import { must } from "../must.js";
import { OrdersEditor } from "../orders-editor.js";
import { catchUp, visitedFrom } from "../parts/catch-up.js";
import { chatPanel } from "../parts/chat.js";
import { button, panel } from "../parts/forms.js";
import { deckList, optionTags } from "../parts/game-facts.js";
import { waitsForMe } from "../parts/game-status.js";
import { isPlaying, liveTable } from "../parts/live-table.js";
import { followMatching } from "../parts/matching.js";
import { nextGame } from "../parts/next-game.js";
import { ordersPanel } from "../parts/orders.js";
import { avatar, playerLink, playerRow } from "../parts/player.js";
import { pushOffer } from "../parts/push-offer.js";
import { rematchBox } from "../parts/rematch.js";
import { awaitsRating, results } from "../parts/results.js";
import { gameTitle } from "../parts/table.js";
import { tableTools } from "../parts/table-tools.js";
import { waitingRoom } from "../parts/waiting-room.js";
import { session } from "../session.js";
import { soundSwitch } from "../sound.js";

/**
 * Rethrow a problem, with a message that lists the possible reasons if it is a 404. A private game
 * gives the same 404 whatever the reason.
 * @param {Failure} problem
 */
function explainAbsence(problem) {
  if (problem.code === "not_found")
    problem.said = t("noPlaceHere", { name: session.get()?.username });
  throw problem;
}

/** @param {PageContext} context */
export default async function gamePage({ root, signal, params: [id, purpose], game: first }) {
  const live = new LiveGame(id, signal, draw, redraw);
  const orders = new OrdersEditor(live, purpose === "rank");
  // These elements are kept and only their contents change, so that open panels and half-filled
  // forms survive a redraw.
  const [title, places, about, replay] = [h("h1.game-title"), h("div"), h("div"), h("p.row")];
  const [rematch, next, offer] = [rematchBox(live, signal), nextGame(live), pushOffer(live)];
  const [moreOrders, chat, sound] = [ordersPanel(orders), chatPanel(live, signal), soundSwitch()];
  const table = liveTable(live, orders, [rematch.element, replay, next.element], draw);
  const news = catchUp(live, table.watchFrom);
  const restored = h("p.note", { role: "status" });
  const side = h(
    "div.side",
    {},
    places,
    offer.element,
    moreOrders.element,
    table.rounds,
    news.panel,
    about,
  );
  const titleRow = h("div.title-row", {}, title, chat.sign);
  const layout = h(
    "div.play",
    {},
    h("div", {}, restored, news.gist, table.element),
    side,
    news.announcer,
  );
  const [room, tools, matching] = [waitingRoom(live), tableTools(live), followMatching(live)];
  const lobby = h("div.narrow", {}, room.element, tools.element, room.exit);

  async function resign() {
    if (!confirm(t(live.view.rated ? "reallyResign.rated" : "reallyResign"))) return;
    await write("POST", `${live.path}/resign`);
    scrollTo(0, 0);
    await live.refresh();
  }

  /** @param {Game} game */
  function aboutTheGame(game) {
    /** @param {Schema["Note"]} note */
    const note = ({ at, action, reason }) =>
      h(
        "p.note",
        {},
        action === "restored"
          ? t("note.restored", { time: dateTime(at) })
          : `${dateTime(at)} · ${t(`note.${action}`) || t("note.other")}: ${reason}`,
      );
    return panel(
      t("thisGame"),
      optionTags(game),
      h(
        "p.row.people",
        {},
        game.seats.map(
          ({ player, seat }) => player && playerRow(avatar(player, seat), playerLink(player, game)),
        ),
      ),
      game.rules.mode === "quick" && h("p.quiet", {}, t("how.quick")),
      deckList(game),
      game.notes.map(note),
      isPlaying(game) && [sound, button(t("resign"), resign, { class: "danger" })],
    );
  }

  function draw() {
    const game = live.view;
    setTitle(`${waitsForMe(game) ? `${t("yourTurn")} · ` : ""}${gameTitle(game)}`);
    chat.draw();
    matching.check();
    const event = game.tournament && `#/tournaments/${game.tournament.id}`;
    fill(
      title,
      event ? h("a", { href: event, "data-key": "event" }, gameTitle(game)) : gameTitle(game),
    );
    if (game.status === "open") {
      if (!lobby.isConnected) {
        lobby.prepend(titleRow);
        room.element.after(chat.element);
        fill(root, lobby);
      }
      tools.draw();
      return room.draw();
    }
    if (!layout.isConnected) {
      restored.before(titleRow);
      offer.element.after(chat.element);
      if (lobby.isConnected) scrollTo(0, 0); // The player may have been down at the chat.
      fill(root, layout);
    }
    const href = `#/games/${id}/replay`;
    fill(
      replay,
      !game.turn &&
        game.version > 0 && [
          h("a.button", { href }, t("replay")),
          event && h("a.button", { href: event }, t("standings")),
        ],
    );
    replay.hidden = !replay.firstChild;
    // The note about a restore stays until the next move, since the cards may have changed unseen.
    const restore = game.notes.findLast(({ action }) => action === "restored");
    const lastMove = live.moves.at(-1);
    restored.hidden = !restore || !lastMove || Date.parse(lastMove.at) > Date.parse(restore.at);
    fill(restored, restore && t("note.restored", { time: dateTime(restore.at) }));
    table.draw();
    news.panel.hidden = !game.version;
    news.draw();
    moreOrders.element.hidden = !isPlaying(game);
    if (isPlaying(game)) moreOrders.draw();
    offer.draw();
    rematch.refresh();
    next.refresh();
    // The result would give away the end of what is being played back.
    fill(places, !table.playback.step && results(game));
    fill(about, aboutTheGame(game));
  }

  await live.start(must(first), visitedFrom(id)).catch(explainAbsence);
  // The stream ends with the game, but the rating comes later, so poll for it.
  keepFresh(() => awaitsRating(live.view) && live.refresh(), signal, 1500);
}
