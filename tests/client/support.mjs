// The little of the service that the client's pure modules need.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { beforeEach } from "node:test";
import { stored } from "./browser.mjs";
import { loadWords } from "../../web/static/play/i18n.js";
import { loadRules } from "../../web/static/play/parts/cards.js";

export const setLanguage = (code) => (stored.set("language", code), loadWords());
beforeEach(() => setLanguage("en"));

/** The games that the engine's own tests replay. */
export function readRecords() {
  const folder = new URL("../records/", import.meta.url);
  const names = readdirSync(folder).filter((name) => name.endsWith(".json"));
  assert.ok(names.length);
  return names.map((name) => JSON.parse(readFileSync(new URL(name, folder))));
}

/** Give the client a deck in which a card's name is its id in capitals. */
export async function loadDeck() {
  const ids =
    "0 1 2 3 4 5 6 7 pass skip reverse draw1 draw2 total21 total10 total0 redeal killer".split(" ");
  const cards = ids.map((card) => {
    const name = card.toUpperCase();
    return { card, name: { en: name, nl: name } };
  });
  globalThis.fetch = async () => Response.json({ cards, timeout_order: ids });
  await loadRules();
}
