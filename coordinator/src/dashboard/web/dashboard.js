// Asks the coordinator for its status every second, and keeps the page in step with the answer.

/** @import { About, Entry, Hunt, Status } from "./types.js" */

import { huntPath, json, Refusal } from "./api.js";
import { find, make, refill, write } from "./dom.js";
import { showFamilies } from "./families.js";
import { History } from "./history.js";
import { showList } from "./lists.js";
import { showSpread } from "./spread.js";
import { showSummary } from "./summary.js";
import { Viewer } from "./viewer.js";
import { grouped } from "./words.js";
import { Workers } from "./workers.js";

const POLL_MS = 1000;
/** A tab in the background shows only its title. */
const HIDDEN_POLL_MS = 15_000;
/** The best distinct solutions can change while the best does not. */
const TOP_POLL_MS = 5000;

/**
 * What is known of the hunt in view, beyond its status.
 * @typedef {object} Details
 * @property {string} key Tells it from any other hunt, also one of the same name in another folder.
 * @property {About} about
 * @property {number | null} bestId
 * @property {Entry[]} improvements
 * @property {Entry[]} top
 * @property {number} fetchedAt
 */

/** @type {Details | undefined} */
let details;
/** @type {Date | undefined} */
let lastHeard;
let wake = () => {};
let isStale = false;

const viewer = new Viewer(showLists);
const open = (/** @type {Entry} */ entry) => viewer.open(entry);
const chart = new History(open);
const workers = new Workers(refreshNow);

function refreshNow() {
  isStale = true;
  wake();
}

/** @param {Hunt[]} hunts */
function chosen(hunts) {
  const name = new URLSearchParams(location.hash.slice(1)).get("hunt");
  return (
    hunts.find((hunt) => hunt.name === name) ??
    hunts.find((hunt) => keyOf(hunt) === details?.key) ??
    hunts.findLast((hunt) => hunt.state === "running") ??
    hunts.at(-1)
  );
}

/** @param {Hunt} hunt */
function keyOf(hunt) {
  return JSON.stringify([hunt.name, hunt.puzzle, hunt.seed]);
}

/**
 * @param {Hunt} hunt
 * @returns {Promise<Details>}
 */
async function fetchDetails(hunt) {
  const known = details?.key === keyOf(hunt) ? details : undefined;
  const current = known?.bestId === hunt.best_id ? known : undefined;
  if (current && performance.now() - current.fetchedAt < TOP_POLL_MS) return current;
  const path = huntPath(hunt.name);
  /** @type {[About, Entry[], Entry[]]} */
  const [about, improvements, top] = await Promise.all([
    known?.about ?? /** @type {Promise<About>} */ (json(path)),
    // A new best is in the status a moment before it is in the store.
    current && (current.improvements.at(-1)?.id ?? null) === hunt.best_id
      ? current.improvements
      : /** @type {Promise<Entry[]>} */ (json(`${path}/improvements`)),
    /** @type {Promise<Entry[]>} */ (json(`${path}/top`)),
  ]);
  return { key: keyOf(hunt), about, bestId: hunt.best_id, improvements, top, fetchedAt: performance.now() };
}

function showLists() {
  showList("#improvements", details?.improvements.toReversed() ?? [], viewer.shown?.id, open);
  showList("#top", details?.top ?? [], viewer.shown?.id, open);
}

/**
 * @param {Hunt[]} hunts
 * @param {Hunt | undefined} current
 */
function showTabs(hunts, current) {
  const tabs = hunts.map(({ name, state, best }) => ({ name, state, best, isCurrent: name === current?.name }));
  refill(find("#hunts"), tabs, () =>
    tabs.map(({ name, state, best, isCurrent }) =>
      make(
        "a",
        { href: `#${new URLSearchParams({ hunt: name })}`, title: `${name}: ${state}`, ariaCurrent: String(isCurrent) },
        make("span", { className: `light ${state}` }),
        make("span", { className: "name" }, name),
        make("b", {}, best === null ? "" : grouped(best)),
      ),
    ),
  );
}

async function refresh() {
  /** @type {Status} */
  const status = await json(`status?${workers.query}`);
  const hunt = chosen(status.hunts);
  const fresh = hunt && (await fetchDetails(hunt));
  showTabs(status.hunts, hunt);
  if (fresh?.key !== details?.key) {
    viewer.clear();
    document.querySelector('#hunts [aria-current="true"]')?.scrollIntoView({ block: "nearest", inline: "center" });
  }
  details = fresh;

  workers.show(status);
  find("#hunt").hidden = !hunt;
  find("#no-hunts").hidden = Boolean(hunt);
  document.title = [hunt?.best?.toLocaleString("en"), hunt?.name, "recordhunt"].filter(Boolean).join(" · ");
  if (!hunt || !details) return;
  showSummary(hunt, details.about);
  showSpread(hunt);
  showFamilies(hunt);
  chart.show(hunt, details.about, details.improvements);
  viewer.update(hunt, details.about, details.improvements.at(-1));
  showLists();
}

/** @param {unknown} [error] Why the last request failed, if it did. */
function showConnection(error) {
  document.body.classList.toggle("offline", Boolean(error));
  find("#outage").hidden = !error;
  write("#connection", error ? "Offline" : "Live");
  if (!error) {
    lastHeard = new Date();
    return;
  }
  const cause = error instanceof Refusal ? `The coordinator says: ${error.message}.` : "The coordinator is gone.";
  const age = lastHeard ? ` This is how things stood at ${lastHeard.toLocaleTimeString()}.` : "";
  write("#outage", `${cause}${age} The page will carry on when it answers again.`);
}

window.addEventListener("hashchange", refreshNow);
document.addEventListener("visibilitychange", refreshNow);
for (;;) {
  isStale = false;
  await refresh().then(() => showConnection(), showConnection);
  if (isStale) continue;
  await new Promise((resolve) => {
    wake = () => resolve(undefined);
    setTimeout(resolve, document.hidden ? HIDDEN_POLL_MS : POLL_MS);
  });
}
