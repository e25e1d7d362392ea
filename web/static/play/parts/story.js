// Describes moves in sentences, in the reader's language.

import { h, keepingToTheEnd } from "../dom.js";
import { listed, t, tIfAny, when } from "../i18n.js";
import { cardName } from "./cards.js";

/** @param {GameEvent} happened @param {number} [seat] */
function concerns(happened, seat) {
  /** @type {Partial<AnyEvent>} */
  const event = happened;
  const seats = event.seats ?? event.winners ?? [event.seat ?? event.dealer];
  return seat !== undefined && (seats.includes(seat) || happened.type === "hands_redealt");
}

/**
 * Return a sentence for one event, in which the player in `mySeat` is called "you".
 * @param {GameEvent} happened @param {string[]} names @param {number} [mySeat] @param {Move["by"]} [by]
 */
export function eventInWords(happened, names, mySeat, by) {
  /** @type {Partial<AnyEvent> & Pick<GameEvent, "type">} */
  const event = happened;
  const many = event.seats ?? event.winners;
  const values = {
    ...event,
    name: names[event.seat ?? event.dealer ?? -1],
    card: event.card && cardName(event.card),
    cards: event.cards && listed(event.cards.map(cardName)),
    names: many && listed(many.map((seat) => (seat === mySeat ? t("you") : names[seat]))),
    count: many?.length ?? event.count,
    direction: event.direction && t(event.direction).toLowerCase(),
  };
  const mine = concerns(happened, mySeat) && (values.count ?? 1) > 0 && !(many && many.length > 1);
  const group = mine ? "toMe" : "event";
  const variant = event.reason ?? (event.type === "card_played" ? by : "");
  const text =
    tIfAny(`${group}.${event.type}.${variant}`, values) || tIfAny(`${group}.${event.type}`, values);
  if (many?.[0] === mySeat && many) return text.charAt(0).toUpperCase() + text.slice(1);
  return event.cards?.length && !mine ? `${text} (${event.cards.map(cardName).join(", ")})` : text;
}

/** @param {Move} move @param {string[]} names @param {number} [mySeat] */
export function moveInWords(move, names, mySeat) {
  if (move.kind === "abort") return t("event.abort");
  return move.events
    .map((event) => eventInWords(event, names, mySeat, move.by))
    .filter(Boolean)
    .join(" ");
}

/**
 * Return whether this event is the obvious result of a joker, or of the end of a round.
 * @param {GameEvent} event
 */
const goesWithoutSaying = (event) =>
  event.type === "cards_drawn" ||
  event.type === "zero_played" ||
  (event.type === "life_lost" && event.reason === "round");

/**
 * Return the line of text on the table, which describes a move or a part of one.
 * @param {Move} move @param {string[]} names @param {number} [mySeat]
 */
export function tableLine(move, names, mySeat) {
  // The whole of a move that ends a round would not fit, and its total is no longer on the table.
  const won = move.events.find(({ type }) => type === "round_won");
  if (won) return `${eventInWords(won, names, mySeat)} ${t("othersLostALife")}`;
  if (move.events.filter(({ type }) => type === "life_lost").length > 1)
    return momentInWords({ move, events: move.events }, names, mySeat);
  const events = move.events.filter(
    (event) => concerns(event, mySeat) || !goesWithoutSaying(event),
  );
  return moveInWords({ ...move, events }, names, mySeat);
}

/**
 * Return the line for a step in which a life was lost or a round was won. It names everyone who
 * lost a life.
 * @param {Pick<Step, "move" | "events">} step @param {string[]} names @param {number} [mySeat]
 */
export function momentInWords({ move, events }, names, mySeat) {
  const losers = events.flatMap((event) => (event.type === "life_lost" ? [event.seat] : []));
  const together = losers.length > 1;
  const shown = events.filter(
    ({ type }) => type !== "zero_played" && !(together && type === "life_lost"),
  );
  const named = listed(losers.map((seat) => (seat === mySeat ? t("you") : names[seat])));
  const said = moveInWords({ ...move, events: shown }, names, mySeat);
  return together ? `${said} ${t("lostTogether", { names: named })}` : said;
}

/** @type {GameEvent["type"][]} */
const WEIGHTY = ["life_lost", "player_eliminated", "round_won"];

/** @param {Move} move */
export const isWeighty = (move) => move.events.some(({ type }) => WEIGHTY.includes(type));

/** @param {Move} move @param {number} [seat] */
const isMyWin = (move, seat) =>
  move.events.some(
    (each) => ["round_won", "game_finished"].includes(each.type) && concerns(each, seat),
  );

/** @param {Move} move @param {number} [seat] */
export const playedFor = (move, seat) =>
  move.seat === seat && move.kind === "play" && move.by !== "player";

/**
 * Return a list of moves that is only appended to, so that a redraw never moves what is being read.
 * @param {string} label
 */
export function storyList(label) {
  const element = h("ol.story", { tabindex: 0, "aria-label": label });
  /** @type {Move[]} */
  let shown = [];
  /** @param {Move[]} moves @param {string[]} names @param {number} [mySeat] */
  function show(moves, names, mySeat) {
    if (moves[0] !== shown[0]) {
      element.replaceChildren();
      shown = [];
    }
    /** @param {Move} move */
    const row = (move) =>
      h(
        `li.${isMyWin(move, mySeat) ? "won" : isWeighty(move) ? "weighty" : ""}`,
        {},
        h("small", {}, when(move.at), playedFor(move, mySeat) && h("mark", {}, t("playedForYou"))),
        moveInWords(move, names, mySeat),
      );
    keepingToTheEnd(element, () => element.append(...moves.slice(shown.length).map(row)));
    shown = moves;
  }
  return { element, show };
}

const LONGEST_SUMMARY = 5;

/**
 * Summarise some moves for the player in `seat`, as sentences in the order in which things
 * happened.
 * @param {Move[]} moves @param {number | undefined} seat @param {string[]} names
 */
export function summary(moves, seat, names) {
  /** @type {{ key?: Phrase, count: number, text?: string }[]} */
  const entries = [];
  /** Count an occurrence. Consecutive ones of a kind share one sentence. @param {Phrase} key */
  function count(key) {
    const last = entries.at(-1);
    if (last?.key === key) last.count += 1;
    else entries.push({ key, count: 1 });
  }
  for (const move of moves) {
    if (playedFor(move, seat))
      count(
        move.by === "timeout"
          ? "gist.timeouts"
          : move.by === "system"
            ? "gist.system"
            : "gist.orders",
      );
    for (const event of move.events) {
      if (event.type === "life_lost" && event.seat === seat) count("gist.lives");
      if (["round_won", "player_eliminated", "game_finished"].includes(event.type))
        entries.push({ count: 1, text: eventInWords(event, names, seat) });
    }
  }
  const sentences = entries.map(({ key, count, text }) => (key ? t(key, { count }) : (text ?? "")));
  return sentences.length > LONGEST_SUMMARY
    ? ["…", ...sentences.slice(-LONGEST_SUMMARY)]
    : sentences;
}

/** @param {Game} game @param {string[]} names */
export function outcome(game, names) {
  if (!game.winners) return tIfAny(`end.${game.end_reason}`) || t("event.abort");
  const stalled = game.tournament?.stalled ?? [];
  if (game.you && stalled.includes(game.you.seat)) return t("youStalled");
  if (game.winners.some((seat) => stalled.includes(seat)))
    return t("winnerStalled", { names: listed(stalled.map((seat) => names[seat])) });
  if (game.you && game.winners.includes(game.you.seat)) return t("youWon");
  const winners = game.winners.map((seat) => names[seat]);
  return t("event.game_finished", { names: listed(winners), count: winners.length });
}
