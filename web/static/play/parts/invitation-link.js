// An invitation link to share. On a server that needs invite codes, it includes a code, so that
// someone without an account can register.

import { all, once, write } from "../api.js";
import { fill, h } from "../dom.js";
import { t } from "../i18n.js";
import { service } from "../service.js";
import { session } from "../session.js";
import { oneAtATime } from "../waiting.js";
import { button } from "./forms.js";
import { statusLine } from "./layout.js";
import { shareLink } from "./share.js";

const MOST_USES = 10;

/** @typedef {{ id: string, code: string, places?: number }} Made a code, and the places that it was for */

/** @param {string} subject what the link leads to @param {AbortSignal} signal */
export function invitationLink(subject, signal) {
  const element = h("div");
  const key = `invite code ${subject} ${session.get()?.id}`;
  let [link, places, drawn] = ["", 0, ""];

  /** @param {Made} made */
  const remember = (made) => localStorage.setItem(key, JSON.stringify(made));

  async function makeCode() {
    const { id, code } = await once("POST", "/me/invite-codes", {
      uses: Math.min(places, MOST_USES),
    });
    remember({ id, code, places });
    await refresh();
  }

  /**
   * Return how many people can register with a code. If places have been added since the last look,
   * the link that has been shared is first made to let in as many more.
   * @param {Made} made
   */
  async function usesOf(made) {
    const usable = await all("/me/invite-codes", signal);
    const [now, left] = [places, usable.find(({ id }) => id === made.id)?.uses_left ?? 0];
    const uses_left = Math.min(left + now - (made.places ?? 0), now, MOST_USES);
    const grows = left > 0 && uses_left > left;
    if (grows) await write("PATCH", `/me/invite-codes/${made.id}`, { uses_left });
    remember({ ...made, places: now });
    return grows ? uses_left : left;
  }

  async function contents() {
    if (service.registration !== "invite") return { text: link };
    /** @type {Made | null} */
    const made = JSON.parse(localStorage.getItem(key) ?? "null");
    const count = made && (await usesOf(made));
    if (!made || !count) return { usedUp: Boolean(made) };
    return { text: `${link}/${made.code}`, hint: t("linkAlsoRegisters", { count }) };
  }

  const refresh = oneAtATime(async () => {
    const { text, hint, usedUp } = await contents();
    if (drawn === (drawn = JSON.stringify([text, hint, usedUp]))) return;
    const make = button(t("makeLink"), makeCode, { class: "primary wide" });
    const offer = [usedUp && statusLine(t("linkUsedUp")), h("p", {}, make)];
    fill(element, text ? shareLink(t("inviteLink"), text, hint) : offer);
  });

  /** @param {string} path of the client's page @param {number} free the places that are left */
  function show(path, free) {
    [link, places] = [`${location.origin}/#${path}`, free];
    refresh();
    return element;
  }

  return { show, refresh: () => element.isConnected && refresh() };
}
