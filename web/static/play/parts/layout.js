// The blocks from which the pages around the table are built.

import { h } from "../dom.js";
import { back } from "./cards.js";

/**
 * Return a line that says how things stand, with what the reader can do about it.
 * @param {Child} text @param {Child} [action]
 */
export const statusLine = (text, action) => h("p.status", {}, h("span", {}, text), action);

/**
 * Return what stands in for an empty list: what would be there, and how to get it there.
 * @param {string} text @param {Child} [action]
 */
export const emptyState = (text, action) =>
  h(
    "div.empty-state",
    {},
    h("div.backs", { "aria-hidden": "true" }, back(), back(), back()),
    h("p", {}, text),
    action,
  );

/**
 * Return tabs that are links to neighbouring pages.
 * @param {string} current the path of the page that is open @param {[string, string][]} pages
 *   the path and the title of each
 */
export const pageTabs = (current, pages) =>
  h(
    "p.tabs",
    {},
    pages.map(([path, title]) =>
      h("a.button", { href: `#${path}`, "aria-current": path === current && "page" }, title),
    ),
  );

/** Return a large link, for a grid of them. @param {string} path @param {Child} icon @param {string} title */
export const tile = (path, icon, title) => h("a.tile", { href: `#${path}` }, icon, title);
