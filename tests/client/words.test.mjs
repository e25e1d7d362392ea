import "./browser.mjs";
import assert from "node:assert/strict";
import { test } from "node:test";
import { duration, explain, listed, t } from "../../web/static/play/i18n.js";
import en from "../../web/static/play/words/en.js";
import nl from "../../web/static/play/words/nl.js";
import { setLanguage } from "./support.mjs";

/** For each key, the placeholders of each of its forms. */
function placeholders(words) {
  const inForm = (form) => (form.match(/\{\w+\}/g) ?? []).sort();
  return Object.fromEntries(
    Object.entries(words).map(([key, text]) => [key, [text].flat().map(inForm)]),
  );
}

test("both languages have the same keys, forms and placeholders", () => {
  assert.deepEqual(placeholders(en).livesLeft, [["{count}"], ["{count}"]]);
  assert.deepEqual(placeholders(nl), placeholders(en));
});

test("a phrase is filled in, in the chosen language", async () => {
  assert.equal(t("hello", { name: "anna" }), "Hello, anna");
  await setLanguage("nl");
  assert.equal(t("hello", { name: "anna" }), "Hoi, anna");
});

test("a value that looks like a placeholder is left as it is", () => {
  assert.equal(t("hello", { name: "{name} $&" }), "Hello, {name} $&");
});

test("only a count of one takes the singular", () => {
  const said = [0, 1, 2].map((count) => t("livesLeft", { count }));
  assert.deepEqual(said, ["0 lives", "1 life", "2 lives"]);
});

test("the service's own reason is shown only for an error that has no phrase", () => {
  const refusal = { status: 400, message: "New." };
  assert.equal(explain({ ...refusal, code: "game_full" }), "That game is full.");
  assert.equal(explain({ ...refusal, code: "something_new" }), "That was refused: New.");
  const errors = [{ field: "deck", detail: "Too small." }];
  assert.equal(explain({ ...refusal, code: "invalid", errors }), "That was refused: Too small.");
  assert.equal(explain(new TypeError("x is null")), "That did not work. Try again.");
});

test("names are listed as the language does it", async () => {
  await setLanguage("nl");
  assert.equal(listed(["anna", "bram", "cleo"]), "anna, bram en cleo");
});

test("a duration shows its two largest units and is never negative", () => {
  assert.equal(duration(2 * 86400 + 3 * 3600 + 59), "2 days 3 hr");
  assert.equal(duration(3600 + 59), "1 hr");
  assert.equal(duration(61.9), "1 min 1 sec");
  assert.equal(duration(-5), "0 sec");
});
