// The chart of the best score over time. Time is logarithmic, since gains come in the first seconds and then in days.

/** @import { About, Entry, Hunt } from "./types.js" */
/** @typedef {import("uplot")} Plot */

import { find, write } from "./dom.js";
import { duration, grouped, lead, rounded } from "./words.js";

const EARLIEST_S = 0.01;
const TIMES_S = [0.01, 0.1, 1, 10, 60, 600, 3600, 21_600, 86_400, 604_800, 2_592_000, 31_557_600];
const FONT_PX = 11;
const LABELS_WIDTH_PX = 72;
/** With more improvements than this, their dots would merge into the line. */
const MOST_DOTS = 60;

/** @param {string} name */
function colour(name) {
  return getComputedStyle(document.documentElement).getPropertyValue(`--${name}`);
}

/** @param {number} pixels */
function font(pixels) {
  return `${pixels}px ${getComputedStyle(document.body).fontFamily}`;
}

export class History {
  #element = find("#chart");
  /** @type {Entry[]} */
  #improvements = [];
  /** @type {{score: number, isStanding: boolean}[]} The standing record first. */
  #records = [];
  #plot;

  /** @param {(entry: Entry) => void} open */
  constructor(open) {
    this.#plot = new uPlot(this.#options(), [[], []], this.#element);
    const resize = () => this.#plot.setSize({ width: this.#element.clientWidth, height: this.#element.clientHeight });
    new ResizeObserver(resize).observe(this.#element);
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => this.#plot.redraw(false, true));
    this.#plot.over.addEventListener("click", () => {
      const entry = this.#pointedAt();
      if (entry?.has_moves) open(entry);
    });
  }

  /**
   * @param {Hunt} hunt
   * @param {About} about
   * @param {Entry[]} improvements
   */
  show(hunt, about, improvements) {
    const { best, known_record: standing } = hunt;
    const earlier = about.records.map(({ score }) => score).filter((score) => score !== standing);
    const passed = earlier.filter((score) => best !== null && lead(hunt, best, score) >= 0).reverse();
    this.#records = [...(standing === null ? [] : [standing]), ...passed].map((score) => ({
      score,
      isStanding: score === standing,
    }));
    this.#improvements = improvements;

    const times = improvements.map(({ at_s }) => Math.max(at_s, EARLIEST_S));
    const scores = improvements.map(({ score }) => score);
    // The line runs on to the present.
    const now = Math.max(hunt.time_used_s, times.at(-1) ?? 0);
    this.#plot.setData(
      scores.length > 0
        ? [
            [...times, now],
            [...scores, scores.at(-1) ?? 0],
          ]
        : [[], []],
    );
    const lines = this.#records.map(({ score }) => score).join(", ");
    this.#element.setAttribute("role", "img");
    this.#element.setAttribute("aria-label", `Best score over time${lines && `, with records at ${lines}`}`);
  }

  #pointedAt() {
    const index = this.#plot.cursor.idx;
    return typeof index === "number" ? (this.#improvements[index] ?? this.#improvements.at(-1)) : undefined;
  }

  /** @returns {import("uplot").Options} */
  #options() {
    const axis = { stroke: () => colour("muted"), font: font(FONT_PX), ticks: { show: false }, gap: 6 };
    const grid = { stroke: () => colour("rule"), width: 1 };
    /** @param {{score: number}[]} scored */
    const scores = (scored) => scored.map(({ score }) => score);
    const spread = () => [...withoutFirstLeaps(scores(this.#improvements)), ...scores(this.#records)];
    return {
      width: 0,
      height: 0,
      padding: [10, LABELS_WIDTH_PX, 0, 0],
      legend: { show: false },
      cursor: { y: false, drag: { x: false, y: false } },
      scales: {
        x: {
          time: false,
          distr: 3,
          range: (_, first, last) => [(first ?? 1) / 1.3, Math.max(last ?? 10, 2 * (first ?? 1))],
        },
        y: { range: () => paddedRange(spread()) },
      },
      axes: [
        {
          ...axis,
          grid,
          size: 26,
          splits: (_plot, _axis, first, last) => timeTicks(first, last),
          filter: (_, times) => times,
          values: (_, times) => times.map(duration),
        },
        {
          ...axis,
          grid: { show: false },
          space: 32,
          incrs: Array.from({ length: 16 }, (_, power) => [1, 2, 5].map((digit) => digit * 10 ** power)).flat(),
          size: (_, labels) => 14 + 7 * Math.max(2, ...(labels ?? []).map((label) => label.length)),
          values: (_, scores) => scores.map(grouped),
        },
      ],
      series: [
        {},
        {
          stroke: () => colour("accent"),
          width: 2,
          paths: uPlot.paths.stepped?.({ align: 1 }),
          points: {
            show: false,
            size: 5,
            fill: () => colour("accent"),
            // The last point is the present, not an improvement.
            filter: () => (this.#improvements.length > MOST_DOTS ? null : this.#improvements.map((_, index) => index)),
          },
        },
      ],
      hooks: { drawAxes: [(plot) => this.#drawRecords(plot)], setCursor: [() => this.#readOut()] },
    };
  }

  #readOut() {
    const entry = this.#pointedAt();
    write("#history-reading", entry ? `${grouped(entry.score)} after ${duration(entry.at_s)}` : "");
  }

  /** @param {Plot} plot */
  #drawRecords(plot) {
    const { ctx: context, bbox: area } = plot;
    const ratio = uPlot.pxRatio;
    /** @type {number[]} */
    const labelled = [];
    context.save();
    Object.assign(context, {
      font: font(FONT_PX * ratio),
      textAlign: "left",
      textBaseline: "middle",
      lineWidth: ratio,
    });
    for (const { score, isStanding } of this.#records) {
      const y = Math.round(plot.valToPos(score, "y", true));
      context.strokeStyle = colour(isStanding ? "gold" : "wire");
      context.fillStyle = colour(isStanding ? "gold" : "muted");
      context.setLineDash(isStanding ? [] : [2 * ratio, 3 * ratio]);
      context.beginPath();
      context.moveTo(area.left, y);
      context.lineTo(area.left + area.width, y);
      context.stroke();
      if (labelled.every((other) => Math.abs(other - y) >= FONT_PX * ratio)) {
        const label = score < 1000 ? `${score}${isStanding ? " record" : ""}` : isStanding ? "record" : rounded(score);
        context.fillText(label, area.left + area.width + 6 * ratio, y);
        labelled.push(y);
      }
    }
    context.restore();
  }
}

/**
 * A hunt's first scores can be so poor that a scale which held them would flatten all the rest.
 * @param {number[]} scores Oldest first.
 */
function withoutFirstLeaps(scores) {
  const best = scores.at(-1) ?? 0;
  const early = scores[Math.floor(scores.length / 5)] ?? 0;
  return scores.filter((score) => Math.abs(best - score) <= 1.5 * Math.abs(best - early));
}

/**
 * @param {number[]} scores
 * @returns {[number, number]}
 */
function paddedRange(scores) {
  if (scores.length === 0) return [0, 1];
  const [low, high] = [Math.min(...scores), Math.max(...scores)];
  const padding = Math.max((high - low) * 0.04, low === high ? 1 : 0.3);
  return [low - padding, high + padding];
}

/**
 * @param {number} first
 * @param {number} last
 */
function timeTicks(first, last) {
  const ticks = TIMES_S.filter((time) => time >= first && time <= last);
  return ticks.length > 1 ? ticks : [first * 1.3, last];
}
