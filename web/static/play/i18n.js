// Translating phrases, and formatting times, in the reader's language.

import { serverNow } from "./api.js";
import { h } from "./dom.js";

const LANGUAGES = { en: () => import("./words/en.js"), nl: () => import("./words/nl.js") };

/** @type {Record<string, string | string[] | undefined>} */
let words = {};

export const language = () =>
  /** @type {Language | null} */ (localStorage.getItem("language")) ??
  (navigator.language.startsWith("nl") ? "nl" : "en");

/** Fetch the phrases of the reader's language. Call it again when that changes. */
export async function loadWords() {
  const wanted = language();
  const found = await LANGUAGES[wanted]();
  if (wanted === language()) words = found.default;
}

/**
 * Return a phrase in the reader's language.
 * @param {Phrase} key @param {Record<string, unknown>} [values] for its placeholders
 */
export const t = (key, values) => lookUp(key, values);

/**
 * Return a phrase like `t`, or "" if the key has none. Use it for a group in which only some keys
 * have a phrase.
 * @param {`${PhraseGroup}.${string}`} key @param {Record<string, unknown>} [values]
 */
export const tIfAny = (key, values) => lookUp(key, values);

/**
 * Find a phrase and fill in its placeholders. An unknown key gives "", as happens when the API has
 * a word that is newer than this client.
 * @param {string} key @param {Record<string, unknown>} values
 */
function lookUp(key, values = {}) {
  const text = words[key] ?? "";
  const form = Array.isArray(text) ? text[values.count === 1 ? 0 : 1] : text;
  return form.replace(/\{(\w+)\}/g, (_, name) => String(values[name]));
}

/**
 * Return the message to show for an error. The service's own reason is in English and is meant for
 * a client's author, so it is shown only if this client has no phrase for it.
 * @param {unknown} error
 */
export function explain(error) {
  const { said, code, status, errors, message } = /** @type {Failure} */ (error);
  const reason = status && (errors?.[0].detail ?? message);
  const phrase = said || tIfAny(`error.${code}`);
  return phrase || (reason ? t("error.withReason", { reason }) : t("error.other"));
}

/** @param {string[]} names */
export const listed = (names) => new Intl.ListFormat(language()).format(names);

/** Return "1st", "2nd" and so on. @param {number} number */
export function ordinal(number) {
  const kind = new Intl.PluralRules(language(), { type: "ordinal" }).select(number);
  return tIfAny(`ordinal.${kind}`, { number });
}

/** Return the browser's locale for the chosen language, if it has one, to format times with. */
const locale = () =>
  globalThis.navigator?.languages?.find((tag) => tag.startsWith(language())) ?? language();

/** @param {string} moment */
export const dateTime = (moment) =>
  new Date(moment).toLocaleString(locale(), { dateStyle: "medium", timeStyle: "short" });

/** @param {string} moment */
export const date = (moment) =>
  new Date(moment).toLocaleDateString(locale(), { dateStyle: "medium" });

/**
 * Return a <time> element for a past moment. It leaves out today's date, and the current year.
 * @param {string} moment
 */
export function when(moment) {
  const [then, now] = [new Date(moment), new Date(serverNow())];
  const time = /** @type {const} */ ({ hour: "numeric", minute: "2-digit" });
  const day = /** @type {const} */ ({ day: "numeric", month: "short" });
  /** @type {Intl.DateTimeFormatOptions} */
  const year = then.getFullYear() === now.getFullYear() ? {} : { year: "numeric" };
  const today = then.toDateString() === now.toDateString();
  const text = then.toLocaleString(locale(), today ? time : { ...year, ...day, ...time });
  return h("time", { datetime: moment }, today ? t("todayAt", { time: text }) : text);
}

/** Format seconds in their two largest units, such as "2 days 3 hr". @param {number} seconds */
export function duration(seconds) {
  let left = Math.max(0, Math.floor(seconds));
  const parts = Object.entries({ day: 86400, hour: 3600, minute: 60, second: 1 }).map(
    ([unit, size]) => {
      const count = Math.floor(left / size);
      left %= size;
      return { unit, count };
    },
  );
  const first = parts.findIndex(({ count, unit }) => count || unit === "second");
  return parts
    .slice(first, first + 2)
    .filter(({ count }, index) => count || !index)
    .map(({ unit, count }) => count.toLocaleString(locale(), { style: "unit", unit }))
    .join(" ");
}

/** @param {HTMLTimeElement} element */
function tick(element) {
  const seconds = (Date.parse(element.dateTime) - serverNow()) / 1000;
  const rounded = seconds > 3 * 3600 ? seconds - (seconds % 3600) : seconds; // Minutes matter later.
  element.textContent = t("timeLeft", { time: duration(rounded) });
  return element;
}

/** @param {string | null} [deadline] */
export const countdown = (deadline) =>
  deadline && tick(h("time.countdown", { datetime: deadline, title: dateTime(deadline) }));

export const updateCountdowns = () =>
  /** @type {NodeListOf<HTMLTimeElement>} */ (document.querySelectorAll(".countdown")).forEach(
    tick,
  );
