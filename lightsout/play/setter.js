// What a Sudoku's setter asks of the core: is the solution unique, and a puzzle whose solution is.
"use strict";

/** Runs `job`, a generator that yields once a cycle, on a Sudoku core of its own. It works in short
 * slices, so that the page stays alive, and gives up with null as soon as it is not `wanted`. */
async function inSlices(job, wanted, progress = () => {}) {
  const run = job(await Core.load("sudoku", 4));
  for (let cycles = 0; ; progress(cycles)) {
    await new Promise((resolve) => setTimeout(resolve));
    if (!wanted()) return null;
    for (const end = performance.now() + 30; performance.now() < end; cycles++) {
      const { done, value } = run.next();
      if (done) return value;
    }
  }
}

/** The core's solutions, up to two: enough to tell none, one and many apart. */
function* firstSolutions(core, clues) {
  const first = yield* core.exchange(clues);
  if (!first.key) return [];
  const second = yield* core.more(9);
  return second.key ? [first.key, second.key] : [first.key];
}

/** A puzzle with one solution and no clue to spare. */
function* randomPuzzle(core) {
  // The three boxes on the diagonal share no line, and the rest can always be filled in.
  const diagonal = Array(81).fill(0);
  for (const corner of [0, 30, 60])
    shuffled(9).forEach((n, at) => (diagonal[corner + Math.floor(at / 3) * 9 + (at % 3)] = n + 1));
  const { key } = yield* core.exchange(diagonal);
  // The core guesses low digits first, which would show if they kept their names.
  const names = shuffled(9);
  let clues = key.map((digit) => names[digit - 1] + 1);
  // One pass will do: a clue that is needed now is needed all the more when others have gone.
  for (const cell of shuffled(81)) {
    const fewer = clues.map((clue, n) => (n === cell ? 0 : clue));
    if ((yield* firstSolutions(core, fewer)).length === 1) clues = fewer;
  }
  return clues;
}

/** The numbers below `length`, in a random order. */
function shuffled(length) {
  const bag = [...Array(length).keys()];
  return Array.from({ length }, () => bag.splice(Math.random() * bag.length, 1)[0]);
}

/** How many solutions the clues have. It has its own core, line and marks, so that it neither
 * disturbs the game and its messages nor is disturbed by them. */
const verdict = {
  check: null, // the clues that it is about, and their `solutions` once the core has answered

  /** Call it after every change. An answer stays while its clues do, to guide their editing. */
  follow({ clues, fixed, cells }) {
    const due = fixed && !$("sudoku").hidden;
    const holds = `${this.check?.clues}` === `${clues}` && (due || this.check.solutions);
    if (holds) return;
    this.check = due ? { clues } : null;
    this.draw(cells);
    if (due) this.settle(this.check, cells);
  },

  async settle(check, cells) {
    const job = (core) => firstSolutions(core, check.clues);
    check.solutions = await inSlices(job, () => this.check === check);
    if (check.solutions) this.draw(cells);
  },

  draw(cells) {
    const solutions = this.check?.solutions;
    const words = [
      "The clues have no solution.",
      "The clues have exactly one solution.",
      "The clues have more than one solution.",
    ];
    const waiting = this.check ? "Counting the clues’ solutions…" : "";
    $("verdict").textContent = solutions ? words[solutions.length] : waiting;
    const [first, second] = solutions ?? [];
    cells.forEach((cell, n) => {
      const differs = !!second && first[n] !== second[n];
      cell.toggleAttribute("data-differs", differs);
      cell.ariaDescription = differs ? "two solutions differ here" : null;
    });
  },
};
