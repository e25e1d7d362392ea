// The public API, and nothing else. This file is the part to copy into a client of your own.

export class Problem extends Error {
  constructor(body) {
    super(body.detail);
    Object.assign(this, body);
  }
}

export const session = {
  get: () => JSON.parse(localStorage.getItem("session")),
  set: (value) => localStorage.setItem("session", JSON.stringify(value)),
  end() {
    localStorage.removeItem("session");
    dispatchEvent(new Event("hashchange"));
  },
};

let clockOffset = 0;
/** The service's time, which is what deadlines go by. */
export const serverNow = () => Date.now() + clockOffset;

export const sleep = (ms) => new Promise((wake) => setTimeout(wake, ms));

const report = (online) => dispatchEvent(new CustomEvent("connection", { detail: online }));

function request(path, { method = "GET", body, headers = {}, signal }) {
  const token = session.get()?.token;
  return fetch(`/api/v1${path}`, {
    method,
    body: body && JSON.stringify(body),
    headers: token ? { Authorization: `Bearer ${token}`, ...headers } : headers,
    signal,
  });
}

/** One attempt. A failure that is worth repeating has `retryAfter`, in seconds. */
export async function once(method, path, body, { seconds = 15, ...options } = {}) {
  const signal = AbortSignal.any(
    [AbortSignal.timeout(seconds * 1000), options.signal].filter(Boolean),
  );
  let response, answer;
  try {
    response = await request(path, { ...options, method, body, signal });
    const text = await response.text();
    answer = text && JSON.parse(text);
  } catch {
    options.signal?.throwIfAborted();
    response = null;
  }
  const retryAfter = Number(response?.headers.get("Retry-After"));
  const reached = response && response.status < 500;
  report(Boolean(reached));
  if (!reached) throw new Problem({ code: "unavailable", retryAfter: retryAfter || 1 });
  const skew = Date.parse(response.headers.get("Date")) - Date.now();
  clockOffset = Math.abs(skew) > 2000 ? skew : 0;
  if (response.ok) return answer;
  const signedOut = ["not_authenticated", "account_suspended"].includes(answer.code);
  if (signedOut && session.get()) session.end();
  throw new Problem({ ...answer, retryAfter });
}

/** For reads, and for writes to games, which are all safe to repeat: keep at it until answered. */
export async function call(method, path, body, options = {}) {
  for (let failures = 0; ; failures++) {
    try {
      return await once(method, path, body, options);
    } catch (problem) {
      if (!problem.retryAfter) throw problem;
      await sleep(Math.max(problem.retryAfter, Math.min(failures, 8)) * 1000);
    }
  }
}

export const get = (path, signal) => call("GET", path, undefined, { signal });

export const nextPath = (page) => page.next && page.next.slice(page.next.indexOf("/api/v1") + 7);

export async function all(path, signal) {
  const results = [];
  while (path) {
    const page = await get(path, signal);
    results.push(...page.results);
    path = nextPath(page);
  }
  return results;
}

export function createGame(options) {
  const key = crypto.getRandomValues(new Uint32Array(4)).join("-");
  return call("POST", "/games", options, { headers: { "Idempotency-Key": key } });
}

/**
 * Call `onNews` whenever a stream has news, and when it connects. EventSource cannot send a token.
 * A hidden tab lets go of its stream, as a browser has only six connections for all its tabs.
 */
export async function listen(path, onNews, signal) {
  while (!signal.aborted) {
    const hidden = new AbortController();
    document.addEventListener("visibilitychange", () => hidden.abort(), { signal: hidden.signal });
    try {
      if (!document.hidden) {
        const response = await request(path(), {
          signal: AbortSignal.any([signal, hidden.signal]),
        });
        if (response.status === 204) return;
        const reader = response.ok && response.body.getReader();
        while (reader && !(await reader.read()).done) onNews();
        if (!reader) await sleep(5000);
      }
    } catch {
      // Dropped: connect again.
    } finally {
      hidden.abort();
    }
    await sleep(1000);
  }
}

/** `work`, never twice at once: a call while it runs makes it run once more. */
export function oneAtATime(work) {
  let running = null;
  let again = false;
  return () => {
    again = true;
    running ??= (async () => {
      try {
        while (again) {
          again = false;
          await work();
        }
      } finally {
        running = null;
      }
    })();
    return running;
  };
}
