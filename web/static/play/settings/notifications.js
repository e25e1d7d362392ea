import { h } from "../dom.js";
import { t, when } from "../i18n.js";
import { button, field, select } from "../parts/forms.js";
import { endPushIfForbidden, ownSubscriptionId, pushIsPossible } from "../push.js";
import { switchPushOff, switchPushOn } from "../push.js";
import { soundSwitch } from "../sound.js";
import { item, section } from "./sections.js";

const LANGUAGES = [
  ["en", "English"],
  ["nl", "Nederlands"],
];

export const notifications = section({
  title: "notifications",
  load: async (read) => ({
    language: (await read.get("/me")).language,
    subscriptions: await endPushIfForbidden().then(() => read.all("/me/push-subscriptions")),
  }),
  state: ({ subscriptions }) =>
    t(subscriptions.some(({ id }) => id === ownSubscriptionId()) ? "onHere" : "offHere"),
  draw({ language, subscriptions }, save) {
    /** @param {Schema["PushSubscription"]} pushSubscription */
    const isOwn = ({ id }) => id === ownSubscriptionId();
    const switchOn = () => switchPushOn().then(() => save("GET", "/me", undefined, t("pushIsOn")));
    /** @param {Schema["PushSubscription"]} subscription */
    async function end(subscription) {
      const own = isOwn(subscription);
      await save("DELETE", `/me/push-subscriptions/${subscription.id}`);
      if (own) await switchPushOff();
    }
    /** @param {Schema["PushSubscription"]} subscription */
    const row = (subscription) =>
      item(
        t(isOwn(subscription) ? "thisDevice" : "otherDevice"),
        when(subscription.created_at),
        button(t("switchOff"), () => end(subscription)),
      );
    /** @param {{ target: HTMLSelectElement }} event */
    const onchange = ({ target }) =>
      save("PATCH", "/me", { language: /** @type {Language} */ (target.value) });
    return [
      field(t("noticeLanguage"), select({ name: "language", onchange }, LANGUAGES, language)),
      h("ul.items", {}, subscriptions.map(row)),
      !subscriptions.some(isOwn) &&
        h("p", {}, pushIsPossible ? button(t("switchPushOn"), switchOn) : t("pushNotHere")),
      soundSwitch(),
    ];
  },
});
