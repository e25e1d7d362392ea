import { get, once, Problem } from "../api.js";
import { fill, h } from "../dom.js";
import { dateTime, listed, t, when } from "../i18n.js";
import { reword } from "../parts/form-errors.js";
import { button, checkbox, field, folded, form, input, select, submit } from "../parts/forms.js";
import { oneAtATime, sleep } from "../waiting.js";
import { shownOnce } from "../parts/share.js";
import { item, section } from "./sections.js";

const FORMATS = /** @type {const} */ (["discord", "slack", "json"]);
const TYPES = /** @type {const} */ ([
  "your_turn",
  "deadline_near",
  "hand_dealt",
  "turn_missed",
  "invited",
  "game_started",
  "game_over",
  "tournament_round",
  "tournament_changed",
  "tournament_withdrawn",
  "tournament_over",
  "eliminated",
  "message",
  "player_joined",
  "player_left",
  "removed",
  "game_changed",
]);
/** @type {Set<string>} */
// The webhooks whose deliveries are open, so that they stay open after a redraw.
const opened = new Set();

/** @param {Schema["Delivery"]} delivery */
function deliveryInWords({ status, attempts, next_attempt_at }) {
  const last = attempts.at(-1);
  const answer = last?.status_code ? t("answered", { status: last.status_code }) : t("noAnswer");
  const retry = last && next_attempt_at && t("nextTry", { time: dateTime(next_attempt_at) });
  return [t(`delivery.${status}`), last?.error && answer, retry].filter(Boolean).join(" · ");
}

/** @param {Schema["Webhook"]} webhook */
function stateInWords({ active, failing_since }) {
  if (!active) return t("webhookOff");
  return failing_since ? t("failingSince", { time: dateTime(failing_since) }) : t("on");
}

/** @param {Schema["Webhook"]} webhook @param {Save} save */
function webhookRow(webhook, save) {
  const path = /** @type {const} */ (`/me/webhooks/${webhook.id}`);
  const list = h("ul.story", { tabindex: 0, "aria-label": t("deliveries") });
  const state = h("span", {}, stateInWords(webhook));
  const details = folded(t("deliveries"), list);
  details.open = opened.has(webhook.id);
  /** @param {Schema["Delivery"]} sent */
  const row = (sent) =>
    h(
      "li",
      {},
      h("small", {}, when(sent.created_at), " · ", t(`item.${sent.type}`)),
      deliveryInWords(sent),
    );
  async function showDeliveries() {
    const { results } = await get(`${path}/deliveries?limit=20`);
    fill(list, results.length ? results.map(row) : h("li", {}, t("noDeliveries")));
    return results;
  }
  async function test() {
    const { id } = await once("POST", `${path}/test`);
    details.open = true;
    for (let looks = 0; looks < 12; looks++) {
      if ((await showDeliveries()).find((sent) => sent.id === id)?.attempts.length) break;
      await sleep(1000);
    }
    const now = (await get("/me/webhooks")).results.find((each) => each.id === webhook.id);
    if (now) state.textContent = stateInWords(now);
  }
  details.addEventListener("toggle", () => {
    opened[details.open ? "add" : "delete"](webhook.id);
    if (details.open) keepShowing();
  });
  const keepShowing = oneAtATime(async () => {
    for (; details.open && details.isConnected; await sleep(3000))
      if (!document.hidden) await showDeliveries();
  });
  const remove = () => confirm(t("reallyRemoveWebhook")) && save("DELETE", path);
  // The rest of a chat service's URL is a secret.
  const name = `${new URL(webhook.url).host} · ${t(`format.${webhook.format}`)}`;
  const types =
    webhook.types && h("small", {}, listed(webhook.types.map((type) => t(`item.${type}`))));
  return [
    item([name, types], state, button(t("test"), test), button(t("remove"), remove)),
    h("li.below", {}, details),
  ];
}

export const webhooks = section({
  title: "webhooks",
  load: (read) => read.all("/me/webhooks"),
  draw(list, save, created) {
    /** @param {Schema["WebhookRequest"]} fields */
    function add({ url, format, ...ticked }) {
      const chosen = TYPES.filter((type) => type in ticked);
      if (!chosen.length) throw new Problem({ code: "no_types" });
      const types = chosen.length < TYPES.length ? chosen : null;
      const saving = save("POST", "/me/webhooks", { url, format, types });
      return saving.catch(reword("quota_exceeded", t("tooManyWebhooks")));
    }
    const formats = FORMATS.map((format) => [format, t(`format.${format}`)]);
    return [
      h("p", {}, t("webhooksHint")),
      h(
        "ul.items",
        {},
        list.map((webhook) => webhookRow(webhook, save)),
      ),
      created?.format === "json" && shownOnce(t("webhookSecret"), created.secret),
      folded(
        t("addWebhook"),
        form(
          add,
          input(t("webhookUrl"), { name: "url", type: "url", required: true }),
          field(t("webhookFormat"), select({ name: "format" }, formats)),
          folded(
            t("webhookTypes"),
            TYPES.map((type) => checkbox(t(`item.${type}`), type, true)),
          ),
          submit(t("saveWebhook")),
        ),
      ),
    ];
  },
});
