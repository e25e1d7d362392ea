// The card table. It draws a `position`, which a live view and a replay both provide.

import { h } from "../dom.js";
import { dateTime, listed, t, tIfAny } from "../i18n.js";
import { session } from "../session.js";
import { back, card, picture, rules } from "./cards.js";
import { avatar } from "./player.js";
import { roundName, tournamentTitle } from "./tournament-words.js";

const ROUND_ARROW = "M20 12a8 8 0 1 1-3-6.200M17.500 1.500V6H13";

/** @param {Named} seat */
export const seatName = (seat) =>
  seat.player ?? (seat.bot ? t(`botName.${seat.bot}`) || seat.bot : t("deleted"));

/**
 * Return each seat's name. Seats that would share a name, such as two bots, get a number each.
 * @param {Named[]} seats
 */
export function seatNames(seats) {
  const names = seats.map(seatName);
  return names.map((name, seat) => {
    const namesakes = names.flatMap((other, index) => (other === name ? [index] : []));
    return namesakes.length > 1 ? `${name} ${namesakes.indexOf(seat) + 1}` : name;
  });
}

/**
 * Return a game's name. One that has none is called after the other people in it.
 * @param {Game} game
 */
export function gameTitle({ name, tournament, seats, invited, you, creator, rules, version }) {
  if (tournament)
    return `${roundName(tournament.round, tournament.final)} · ${tournamentTitle(tournament)}`;
  if (name) return name;
  const me = session.get()?.username;
  const others = seatNames(seats).filter((_, seat) => seat !== you?.seat);
  if (version && !you) return others.join(" · ");
  const size = { count: rules.players, name: creator };
  if (!you && creator && creator !== me) return t("tableOf", size);
  const coming = [...others, ...invited];
  return coming.length
    ? t("gameWith", { names: listed(coming) })
    : t(creator ? "yourTableFor" : "tableFor", size);
}

/** @param {{ seat: number, lives: number }} seat @param {number} most */
export function hearts({ seat, lives }, most) {
  const label = t("livesLeft", { count: lives });
  const each = Array.from({ length: most }, (_, n) => h(n < lives ? "span" : "span.lost"));
  return h(`span.hearts.seat-${seat}`, { role: "img", "aria-label": label, title: label }, each);
}

/** @param {Position} position @param {PositionSeat} seat @param {string} name */
function seatBox(position, seat, name) {
  const facts = [
    seat.lives ? t("cardCount", { count: seat.cards }) : tIfAny(`out.${seat.out_by}`) || t("out"),
    seat.bot_account && t("program"),
    seat.misses && t("missed", { count: seat.misses }),
    seat.away_until && t("seatAway", { time: dateTime(seat.away_until) }),
    seat.place && t("place", { place: seat.place }),
  ];
  return h(
    `li.seat.${seat.lives ? "" : "out"}`,
    { "aria-current": seat.seat === position.turn && "true", "data-seat": seat.seat },
    h("strong", { title: name }, avatar(name, seat.seat), name),
    hearts(seat, position.rules.lives),
    seat.hand
      ? h(
          "span.open-hand",
          {},
          seat.hand.map((name) => card(name)),
        )
      : h("span.fan", {}, Array.from({ length: Math.min(seat.cards, 12) }, back)),
    h(
      "small",
      {},
      facts.filter(Boolean).join(" · "),
      seat.seat === position.dealer && h("span.dealer", {}, ` · ${t("dealer")}`),
    ),
  );
}

/** @param {number} value */
export function total(value) {
  /** @param {number} filled */
  const ring = (filled) =>
    h("circle", {
      cx: 50,
      cy: 50,
      r: 46,
      pathLength: rules.max_total,
      "stroke-dasharray": `${filled} 99`,
    });
  return h(
    `div.total.${value > rules.max_total - 4 ? "high" : ""}`,
    { role: "img", "aria-label": t("totalIs", { total: value }) },
    h("svg", { viewBox: "0 0 100 100" }, ring(rules.max_total), value > 0 && ring(value)),
    h("b", {}, value),
    h("small", {}, t("ofMax", { max: rules.max_total })),
  );
}

/**
 * Draw the table. The other seats run clockwise from the left of `mySeat`, and `below` is what to
 * show in the reader's own place. `mark` goes beside the number of the round.
 * @param {Position} position @param {number | null} [mySeat] @param {Child} [below]
 * @param {Child} [mark]
 */
export function gameTable(position, mySeat, below, mark) {
  const me = mySeat != null && position.seats[mySeat];
  const names = seatNames(position.seats);
  const others =
    mySeat == null
      ? position.seats
      : [...position.seats.slice(mySeat + 1), ...position.seats.slice(0, mySeat)];
  return h(
    "section.felt",
    { "aria-label": t("table") },
    h(
      `ol.seats.${me && others.length > 1 ? "crowded" : ""}`,
      {},
      others.map((seat) => seatBox(position, seat, names[seat.seat])),
    ),
    h(
      "div.middle",
      {},
      h("div.stack.pile", {}, back(), h("small", {}, t("inPile", { count: position.pile_size }))),
      total(position.total ?? 0),
      h(
        "div.stack.discard",
        {},
        position.top_discard ? card(position.top_discard) : h("span.card.empty"),
        h("small", {}, t("lastCard")),
      ),
    ),
    h(
      "div.bearings",
      {},
      me &&
        h(
          "p.me",
          {},
          avatar(names[me.seat], me.seat),
          t("yourLives"),
          hearts(me, position.rules.lives),
        ),
      h(
        `p.direction.${position.direction}`,
        {},
        mark,
        picture(ROUND_ARROW),
        h("span.way", {}, t(position.direction ?? "clockwise"), " · "),
        t("round", { round: position.round }),
      ),
    ),
    below,
  );
}
