// Bringing an open or installed client up to date. A page uses one version's files, so only a
// reload changes its version.

import { call } from "./api.js";
import { editedControls } from "./parts/forms.js";

const OWN_VERSION = document.documentElement.dataset.version;
const BETWEEN_RELOADS_MS = 10_000;

export let outdated = false;

/**
 * Check whether the server has a newer client. If so, reload at once, unless that would lose
 * unsaved input. In that case app.js reloads when the player goes to another page.
 */
export async function lookForUpgrade() {
  const page = await fetch("/", { method: "HEAD", cache: "no-store" }).catch(() => null);
  const version = page?.headers.get("Super5-Client-Version");
  outdated = Boolean(version) && version !== OWN_VERSION;
  const inUse = editedControls(document.body).length || document.querySelector("[data-unsaved]");
  if (outdated && !inUse) location.reload();
}

/**
 * Return a module that is being imported. If it cannot be fetched, the connection is down or the
 * server has a newer client. A browser does not try an import again, so this waits for the server
 * and reloads the page. It throws if that has just been tried.
 * @template T @param {Promise<T>} importing @param {AbortSignal} signal @returns {Promise<T>}
 */
export async function loadOrReload(importing, signal) {
  try {
    return await importing;
  } catch (error) {
    await call("GET", "/service", undefined, { signal, token: null });
    if (Date.now() - Number(sessionStorage.getItem("reloaded at")) < BETWEEN_RELOADS_MS)
      throw error;
    sessionStorage.setItem("reloaded at", String(Date.now()));
    location.reload();
    return new Promise(() => {});
  }
}
