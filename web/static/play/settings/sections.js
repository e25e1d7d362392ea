// The sections of the settings, each of which shows what the account has now.

import { all, get, once, serverNow } from "../api.js";
import { fill, h, toast } from "../dom.js";
import { dateTime, t } from "../i18n.js";
import { keepFresh } from "../live.js";
import { editedControls } from "../parts/forms.js";

/**
 * Gives a section's `draw` the type of what its `load` reads.
 * @template Data @param {Section<Data>} definition
 */
export const section = (definition) => definition;

/**
 * Load and draw these sections, and return the parts of each. After a save, or when the tab comes back,
 * they are read again, and those that are not being edited are redrawn.
 * @param {Section[]} list @param {AbortSignal} signal
 */
export async function sections(list, signal) {
  const parts = list.map((section) => ({
    section,
    title: section.title,
    state: h("small"),
    box: h("div"),
    drawn: "",
    created: /** @type {Created | undefined} */ (undefined),
  }));
  let round = 0;

  /** @param {typeof parts[number]} [saved] @param {Created} [answer] */
  async function refresh(saved, answer) {
    const mine = ++round;
    /** @type {Map<string, unknown>} */
    const asked = new Map(); // several sections read the same things
    /** @param {Get | GetAll} how @returns {(path: string) => unknown} */
    const shared = (how) => (path) =>
      asked.get(path) ?? asked.set(path, how(/** @type {never} */ (path), signal)).get(path);
    const read = {
      get: /** @type {Get} */ (shared(get)),
      all: /** @type {GetAll} */ (shared(all)),
    };
    await Promise.all(
      parts.map(async (part) => {
        const data = await part.section.load(read);
        fill(part.state, part.section.state?.(data));
        const contents = JSON.stringify(data);
        const inUse = mine !== round || editedControls(part.box).length > 0;
        if (part !== saved && (contents === part.drawn || (part.drawn && inUse))) return;
        part.drawn = contents;
        if (part === saved) part.created = answer; // it may hold a secret, which must stay on show
        fill(part.box, part.section.draw(data, saver(part), part.created), "button");
      }),
    );
  }

  /** @type {(part: typeof parts[number]) => Save} */
  const saver =
    (part) =>
    async (method, path, body, said = t("saved")) => {
      const answer = await once(method, path, body);
      toast(said);
      await refresh(part, /** @type {Created | undefined} */ (answer));
      return answer;
    };

  await refresh();
  keepFresh(() => refresh(), signal, 20_000);
  return parts;
}

/**
 * Return a row of a list, with a name, a line of details and some buttons.
 * @param {Child} name @param {Child} details @param {...Child} buttons
 */
export const item = (name, details, ...buttons) =>
  h("li", {}, h("span", {}, name, h("small", {}, details)), h("span.row", {}, buttons));

/**
 * Return a list with the phrase for a token's expiry, or an empty list if it has none.
 * @param {string | null} moment
 */
export function expiry(moment) {
  if (!moment) return [];
  return [
    t(Date.parse(moment) > serverNow() ? "goodUntil" : "expired", { time: dateTime(moment) }),
  ];
}
