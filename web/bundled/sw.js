// The service worker. It only shows pushes. The browser itself keeps the client's files.

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));

worker.addEventListener("install", () => worker.skipWaiting());
worker.addEventListener("activate", (event) => event.waitUntil(worker.clients.claim()));

worker.addEventListener("push", (event) => {
  /** @type {Pick<FeedItem, "id" | "type" | "text" | "game_id"> & { url: string }} */
  const item = event.data?.json();
  const options = {
    body: item.text,
    // A newer one for this game replaces it, but chat must not replace "your turn".
    tag: item.type === "message" ? `chat ${item.game_id}` : (item.game_id ?? item.id),
    renotify: true,
    icon: "/static/play/icon-192.png",
    data: { path: `/${new URL(item.url).hash}` },
  };
  event.waitUntil(worker.registration.showNotification("Super 5", options));
});

/** @param {string} path */
async function show(path) {
  const pages = await worker.clients.matchAll({ type: "window" });
  const page = pages.find(({ url }) => new URL(url).pathname === "/");
  if (!page) return worker.clients.openWindow(path);
  await Promise.all([page.navigate(path), page.focus()]);
}

worker.addEventListener("notificationclick", (event) => {
  event.notification.close();
  event.waitUntil(show(event.notification.data.path));
});

/**
 * Subscribe again after the browser has replaced its subscription, perhaps with no page open. This
 * uses the token that push.js stored.
 */
async function subscribeAgain() {
  const saved = await caches.match("/push-credentials", { cacheName: "push" });
  if (!saved) return;
  /** @type {{ token: string, key: string }} */
  const { token, key } = await saved.json();
  const options = { userVisibleOnly: true, applicationServerKey: key };
  await fetch("/api/v1/me/push-subscriptions", {
    method: "POST",
    headers: { Authorization: `Bearer ${token}`, "Content-Type": "application/json" },
    body: JSON.stringify(await worker.registration.pushManager.subscribe(options)),
  });
}

worker.addEventListener("pushsubscriptionchange", (event) => event.waitUntil(subscribeAgain()));
