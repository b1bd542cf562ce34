// The table of a hunt's families, for the algorithms that keep an elite.

/** @import { Family, Hunt } from "./types.js" */

import { find, make, refill, write } from "./dom.js";
import { grouped } from "./words.js";

/** @param {Hunt} hunt */
export function showFamilies({ families }) {
  find("#families").hidden = families.length === 0;
  const active = families.filter((family) => !family.retired).length;
  write("#families .count", `${active} of ${families.length} active`);
  refill(find("#families tbody"), families, () => families.map(row));
}

/** @param {Family} family */
function row({ id, score, likeness, finds, restarts, retired }) {
  const state = retired ? "Retired" : "Active";
  const light = make("span", { className: retired ? "light" : "light running" });
  // Rounded down, so that only the best family itself is 100%.
  const percent = `${Math.floor(likeness * 100)}%`;
  return make(
    "tr",
    { className: retired ? "retired" : "" },
    make("td", { title: state }, light, String(id)),
    make("td", { className: "number" }, make("b", {}, grouped(score))),
    make("td", { className: "number" }, make("progress", { value: likeness, ariaHidden: "true" }), percent),
    make("td", { className: "number" }, grouped(finds)),
    make("td", { className: "number" }, grouped(restarts)),
    make("td", { className: "state" }, state),
  );
}
