/** @import { Page } from "playwright-core" */

import assert from "node:assert/strict";
import { test } from "node:test";
import { ANY_PORTS, hasFocus, openPage, Sandbox, shows } from "./harness.js";

const HUNT = ["--threads", "1", ...ANY_PORTS, "--json"];

/**
 * @param {Page} page
 * @param {string} name
 */
function press(page, name) {
  return page.getByRole("button", { name, exact: true }).click();
}

/**
 * Plays moves by their names, and waits for the score after each.
 * @param {Page} page
 * @param {string[]} moves
 */
async function play(page, ...moves) {
  for (const move of moves) {
    const before = await page.locator("#score").innerText();
    await press(page, move);
    await page.waitForFunction((text) => document.getElementById("score")?.textContent !== text, before);
  }
}

test("puzzles are played by hand", async (t) => {
  const sandbox = new Sandbox(t);
  const { page, faults } = await openPage(t, { viewport: { width: 1200, height: 800 } });
  /** @param {...string} args */
  const open = async (...args) => {
    const server = sandbox.start("play", ...args);
    await page.goto(await server.link());
    await shows(page, "#score", /\d/);
    return server;
  };
  /** @param {string} name */
  const save = async (name) => {
    const [download] = await Promise.all([page.waitForEvent("download"), press(page, "Save")]);
    await download.saveAs(sandbox.path(name));
  };

  await t.test("Morpion marks its moves, asks which line, and undoes", async () => {
    await open("morpion:5T");
    await shows(page, "#status", "28 legal moves");
    assert.equal(await page.locator(".choice").count(), 28);
    await play(page, "dot at 4 3, line from 0 3 to 4 3");
    const ambiguous = page.getByRole("button", { name: "2 lines at" }).first();
    await ambiguous.press("Enter");
    await page.keyboard.press("Escape");
    assert.ok((await hasFocus(ambiguous)) && (await page.getByText("Which line?").isHidden()));
    await ambiguous.click();
    await page.getByText("Which line?").waitFor();
    await shows(page, "#score", "1 line");
    const second = page.locator("#lines button").nth(1);
    const chosen = await second.getAttribute("aria-label");
    await second.click();
    await shows(page, "#score", "2 lines");
    await save("opening.json");

    await page.getByRole("button", { name: "dot at" }).first().focus();
    await page.keyboard.press("Enter");
    await shows(page, "#score", "3 lines");
    await press(page, "Undo");
    await shows(page, "#score", "2 lines");
    await page.reload();
    await shows(page, "#score", "2 lines");

    const best = JSON.parse(
      sandbox.run("hunt", "morpion:5T", "--prefix", "opening.json", "--playouts", "200", ...HUNT),
    );
    assert.equal(chosen, "dot at 5 3, line from 4 3 to 8 3");
    assert.deepEqual(best.moves[1], { x: 5, y: 3, dir: "H", pos: 1 });
  });

  await t.test("Stop keeps the best that a search has shown", async () => {
    // Stop is pressed from within the page, since on a busy machine the search could end before a click arrives.
    await page.locator("#search").evaluate((report) => {
      const stop = () => {
        const best = report.textContent?.match(/Best: (\d+ lines)/)?.[1];
        if (!best) return;
        report.setAttribute("data-best", best);
        document.getElementById("solve")?.click();
      };
      new MutationObserver(stop).observe(report, { childList: true });
    });
    await press(page, "Solve from here");
    await shows(page, "#search", "Stopped, with the best so far.");
    await shows(page, "#score", String(await page.locator("#search").getAttribute("data-best")));
    await press(page, "Undo");
    await shows(page, "#score", "2 lines");
  });

  await t.test("Klondike is solved from a saved position, with backtracking in view", async () => {
    await open("klondike");
    await play(page, "SW", "SW", "NE", "NE", "NE");
    await save("route.json");
    await open("klondike", "--from", "route.json");
    await shows(page, "#score", "5 jumps");
    await press(page, "Solve from here");
    await shows(page, "#search", /^Proved/);
    await shows(page, "#status", /Finished: equals the optimum of 9/);
    assert.match(String(await page.locator("#taken-back").getAttribute("d")), /^M/);
    await save("solved.json");
    assert.equal(JSON.parse(sandbox.run("verify", "solved.json", "--json")).score, 9);
    await press(page, "Undo");
    await shows(page, "#score", "5 jumps");
    await press(page, "Undo");
    await shows(page, "#score", "4 jumps");
  });

  await t.test("a tour starts anywhere, and a search finishes it", async () => {
    await open("knight:5x5");
    await shows(page, "#status", "25 legal moves");
    await play(page, "row 0, column 0");
    await shows(page, "#status", "2 legal moves");
    await play(page, "row 1, column 2");
    await press(page, "Solve from here");
    await shows(page, "#status.solved", "Finished.");
    await shows(page, "#score", "25 cells");
  });

  await t.test("the game outlasts a closed tab, and Undo a restart and a reload", async () => {
    await press(page, "Restart");
    await shows(page, "#status", "25 legal moves");
    await page.reload();
    await press(page, "Undo");
    await shows(page, "#score", "25 cells");
    const other = await page.context().browser()?.newPage();
    assert.ok(other);
    await other.goto(page.url());
    await shows(other, "#score", "25 cells");
    await other.close();
  });

  await t.test("a stuck tour is not a finished one, and Solve tells when no full board is possible", async () => {
    /** @param {number[][]} moves */
    const openAt = (moves) => {
      sandbox.write("tour.json", JSON.stringify({ puzzle: "knight:10x10", moves }));
      return open("knight:10x10", "--from", "tour.json");
    };
    // Both ways into the corner are used up.
    await openAt(JSON.parse("[[1,2],[3,3],[2,1]]"));
    await play(page, "row 0, column 0");
    await shows(page, "#status.stuck", "Stuck at 4 of 100 cells. Undo to go back.");
    await press(page, "Undo");
    await shows(page, "#score", "3 cells");
    await play(page, "row 4, column 2");
    await page.getByRole("combobox").selectOption("mc");
    await press(page, "Solve from here");
    await shows(page, "#search", /^No full board is possible from your position\./);
    await shows(page, "#status.stuck", /^Stuck at \d+ of 100 cells/);
  });

  await t.test("on a fixed port, an old tab's game gives way to --from and to another puzzle", async () => {
    const first = await open("klondike", "--from", "route.json");
    const port = new URL(page.url()).port;
    await play(page, "SW");
    await first.kill();
    const second = sandbox.start("play", "klondike", "--from", "route.json", "--port", port);
    const link = await second.link();
    await press(page, "Restart");
    await shows(page, "#error", /another has its port/);
    await page.goto(link);
    await shows(page, "#score", "5 jumps");
    await second.kill();
    await open("knight:6x6:closed", "--port", port);
    await shows(page, "#status", "36 legal moves");
  });

  await t.test("the rules are those of this puzzle", async () => {
    const rules =
      "Visit each of the 36 cells once. A jump goes 2 one way and 1 across. Start anywhere, and end one jump from there.";
    await shows(page, "#rules", rules);
  });

  await t.test("a drag plays nothing, and a double click plays once", async () => {
    await open("lights:5x5");
    await press(page, "Zoom in");
    const middle = page.getByRole("button", { name: "13", exact: true });
    const ring = await middle.boundingBox();
    assert.ok(ring);
    await middle.hover();
    await page.mouse.down();
    await page.mouse.move(ring.x + ring.width / 2 + 30, ring.y + ring.height / 2, { steps: 5 });
    await page.mouse.up();
    await middle.dblclick();
    // Moves keep their order, so any second one is there by the time that this is.
    const played = page.waitForResponse((response) => response.request().postData()?.includes('"12"') ?? false);
    await press(page, "12");
    assert.deepEqual((await (await played).json()).opening.moves, ["13", "12"]);
  });

  await t.test("a walk may cross a bridge twice, and pays each time", async () => {
    sandbox.write("star.csv", "from,to,cost\nhub,a,2\nhub,b,3\nhub,c,7\n");
    await open("bridges:star.csv");
    for (const city of ["a", "hub", "b", "hub"]) {
      await press(page, city);
      await shows(page, "#status", city === "hub" ? "3 legal moves" : "1 legal move");
    }
    await play(page, "c");
    await shows(page, "#score", /\b15\b/);
    await shows(page, "#status", "Finished.");
  });

  await t.test("lights take a user's names as text, and Save outlives the server", async () => {
    const name = "<img src=x onerror=alert(1)>";
    sandbox.write("wires.csv", `from,to\nhall,${name}\n${name},yard\n`);
    const server = await open("lights:wires.csv");
    await play(page, "hall", "hall", name);
    await shows(page, "#status", "Finished.");
    await server.kill();
    await press(page, "Undo");
    await shows(page, "#error", /no longer answers/);
    await save("lit.json");
    assert.equal(JSON.parse(sandbox.run("verify", "lit.json", "--json")).score, 3);
  });

  assert.deepEqual(faults, []);
});
