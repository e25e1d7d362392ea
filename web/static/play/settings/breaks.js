import { once, serverNow } from "../api.js";
import { h } from "../dom.js";
import { dateTime, duration, t } from "../i18n.js";
import { must } from "../must.js";
import { reword } from "../parts/form-errors.js";
import { button, checkbox, field, form, input, select, submit } from "../parts/forms.js";
import { gameTitle } from "../parts/table.js";
import { section } from "./sections.js";

const NIGHT = { from: "23:00", to: "08:00" };

/** @param {Pick<Schema["Account"], "time_zone">} me */
function zoneField(me) {
  const local = Intl.DateTimeFormat().resolvedOptions().timeZone;
  const zones = [...new Set([me.time_zone, local, "UTC", ...Intl.supportedValuesOf("timeZone")])];
  const options = zones.sort().map((zone) => [zone, zone]);
  const control = select({ name: "time_zone" }, options, me.time_zone);
  function useLocal() {
    control.value = local;
    control.form?.requestSubmit();
  }
  return [
    field(t("timeZone"), control, t("quietHint")),
    local !== me.time_zone && h("p", {}, button(t("useThisZone", { zone: local }), useLocal)),
  ];
}

export const quietHours = section({
  title: "quietHours",
  load: async (read) => {
    const { time_zone, quiet_hours } = await read.get("/me");
    return { time_zone, quiet_hours };
  },
  state: ({ quiet_hours: hours }) => (hours ? `${hours.from}–${hours.to}` : t("off")),
  draw(me, save) {
    /** @param {"from" | "to"} name */
    const time = (name) =>
      input(t(name), {
        name,
        type: "time",
        required: true,
        value: (me.quiet_hours ?? NIGHT)[name],
        "data-for": name === "to" && "quiet_hours",
        "data-rule": "quiet_hours",
      });
    /**
     * Save only what was edited here, since another tab may have changed the rest.
     * @param {Fields} fields @param {Set<string>} edited
     */
    async function send(fields, edited) {
      /** @type {Schema["AccountChange"]} */
      const change = edited.has("time_zone") ? { time_zone: fields.time_zone } : {};
      if (["on", "from", "to"].some((name) => edited.has(name))) {
        const stored = (await once("GET", "/me")).quiet_hours;
        /** @param {"from" | "to"} name */
        const pick = (name) => (edited.has(name) || !stored ? fields[name] : stored[name]);
        const on = edited.has("on") ? fields.on : stored;
        change.quiet_hours = on ? { from: pick("from"), to: pick("to") } : null;
      }
      await save("PATCH", "/me", change);
    }
    const contents = form(
      send,
      zoneField(me),
      checkbox(t("quietOn"), "on", me.quiet_hours),
      h("div.fields", {}, time("from"), time("to")),
      submit(t("saveQuiet")),
    );
    // Changing either time also ticks the box that switches quiet hours on.
    /** @param {Event} event */
    const switchOn = ({ target }) =>
      /** @type {Control} */ (target).type === "time" && (contents.elements.on.checked = true);
    contents.addEventListener("input", switchOn);
    return contents;
  },
});

/** Format a moment's local day, for a date input. @param {string | null} moment */
const dayOf = (moment) => moment && new Date(moment).toLocaleDateString("sv");

/**
 * Return a vacation from the start of day `first`, or from now, to the end of day `last`. The hour
 * that the end of summer time adds is left off, so that 30 days never count as more.
 * @param {string} first @param {string} last
 */
export function vacationOf(first, last) {
  const [from, until] = [first && new Date(`${first}T00:00`), new Date(`${last}T23:59:59`)];
  const gained = from ? Math.max(until.getTimezoneOffset() - from.getTimezoneOffset(), 0) : 0;
  return { from: from ? from.toJSON() : null, until: new Date(+until - gained * 60_000).toJSON() };
}

/** @param {string | null} from @param {string | null} until */
function vacationInWords(from, until) {
  if (!until) return "";
  const ahead = from && Date.parse(from) > serverNow();
  return t(ahead ? "vacationBooked" : "awayUntil", {
    from: from && dateTime(from),
    time: dateTime(until),
  });
}

export const vacation = section({
  title: "vacation",
  load: async (read) => {
    const [away, games] = await Promise.all([
      read.get("/me/vacation"),
      read.all("/me/games?status=open,active&limit=200"),
    ]);
    const runOn = games.filter(
      (game) => !game.clock.breaks && game.seats[must(game.you).seat].lives,
    );
    return { ...away, runOn: runOn.map((game) => ({ id: game.id, title: gameTitle(game) })) };
  },
  state: ({ from, until }) => vacationInWords(from, until) || t("none"),
  draw({ from, until, seconds_left, seconds_left_next_year, runOn }, save) {
    const ahead = from !== null && Date.parse(from) > serverNow();
    /** @param {Fields} fields */
    function start({ leave, back }) {
      const wanted = vacationOf(leave, back);
      const begins = Math.max(Date.parse(wanted.from ?? "") || 0, serverNow());
      const endsTheOld =
        from &&
        until &&
        (ahead ? begins > Date.parse(until) || wanted.until < from : begins > serverNow());
      const question = ahead ? "reallyReplaceBooking" : "reallyEndVacation";
      if (endsTheOld && !confirm(t(question, { from: dateTime(from), time: dateTime(until) })))
        return;
      return save("PUT", "/me/vacation", wanted).catch((problem) => {
        const { year, seconds_left = 0 } = problem;
        reword(
          "quota_exceeded",
          t("tooMuchVacation", { year, time: duration(seconds_left) }),
        )(problem);
      });
    }
    const lastDay = {
      name: "back",
      type: "date",
      max: "2999-12-31",
      required: true,
      value: dayOf(until),
      "data-for": "until quota_exceeded",
    };
    /** @param {{ id: string, title: string }} game */
    const link = ({ id, title }) => h("li", {}, h("a", { href: `#/games/${id}` }, title));
    return form(
      start,
      h("p", {}, t("vacationHint")),
      runOn.length > 0 &&
        h(
          "div.note",
          {},
          t("vacationDoesNotStop", { count: runOn.length }),
          h("ul", {}, runOn.map(link)),
        ),
      input(
        t("firstDayAway"),
        {
          name: "leave",
          type: "date",
          max: lastDay.max,
          value: ahead && dayOf(from),
          "data-for": "from",
          "data-rule": "from",
        },
        t("firstDayHint"),
      ),
      input(t("lastDayAway"), lastDay, t("vacationLeft", { time: duration(seconds_left) })),
      seconds_left_next_year < 30 * 86400 &&
        h("p", {}, t("leftNextYear", { time: duration(seconds_left_next_year) })),
      h(
        "p.row",
        {},
        submit(t(until ? "changeVacation" : "startVacation")),
        until &&
          button(t(ahead ? "cancelVacation" : "comeBack"), () => save("DELETE", "/me/vacation")),
      ),
    );
  },
});
