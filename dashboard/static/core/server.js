// What every page knows of the server: its clock, its health, and each conversation that changes.

/** @import { Summary } from "./types.js" */
import { redraw } from "../ui/dom.js";
import { get } from "./api.js";
import { anyDropped, reconnectAll, Socket } from "./socket.js";

const POLL = 3000;
const BACKLOG = 100;
const STUCK_POLLS = 3;

/** @type {Set<{changed: (summaries: Summary[]) => void, reload: () => void}>} */
const watchers = new Set();
let skew = 0;
let unreachable = false;

export const server = {
  /** @type {string[]} */
  problems: [],
  /** Messages that wait for a worker, or 0 while the workers keep up. */
  behind: 0,
  /** Unix seconds by the server's clock, which is the one that stamped the conversations. */
  now: () => Date.now() / 1000 + skew,
  reconnecting: () => unreachable || anyDropped(),
};

/** @param {AbortSignal} signal */
export function watchServer(signal) {
  new Socket(
    {
      path: () => "api/live",
      opened() {
        for (const watcher of watchers) watcher.reload();
      },
      frame(summaries) {
        for (const watcher of watchers) watcher.changed(summaries);
      },
    },
    signal,
  );
  addEventListener("online", reconnectAll, { signal });
  pollStatus(signal);
}

/**
 * Calls `load` now and whenever changes may have been missed, and again if it fails.
 * @param {{load: () => Promise<void>, changed: (summaries: Summary[]) => void}} watcher
 * @param {AbortSignal} signal
 * @returns {() => void} Loads again.
 */
export function watchSummaries({ load, changed }, signal) {
  let retry = 0;
  const reload = () => {
    clearTimeout(retry);
    if (signal.aborted) return;
    load()
      .catch(() => {
        retry = setTimeout(reload, POLL);
      })
      .finally(redraw);
  };
  const watcher = { changed, reload };
  watchers.add(watcher);
  signal.addEventListener("abort", () => watchers.delete(watcher));
  reload();
  return reload;
}

/** @type {(one: Summary | undefined, other: Summary) => Summary} A list and the socket may answer in either order. */
export const newer = (one, other) => (one && one.number >= other.number ? one : other);

/** @param {AbortSignal} signal */
async function pollStatus(signal) {
  let lag = 0;
  let stuck = 0;
  while (!signal.aborted) {
    try {
      const status = await get("api/status");
      if (unreachable) reconnectAll();
      unreachable = false;
      skew = status.now - Date.now() / 1000;
      stuck = status.lag && status.lag >= lag ? stuck + 1 : 0;
      lag = status.lag;
      server.problems = status.problems;
      server.behind = lag >= BACKLOG || stuck >= STUCK_POLLS ? lag : 0;
    } catch {
      unreachable = true;
    }
    redraw();
    await new Promise((resolve) => setTimeout(resolve, POLL));
  }
}
