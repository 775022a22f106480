// Sudoku. This file knows when two digits clash. Every solution comes from the core.
"use strict";

const EMPTY = Object.freeze(Array(81).fill(0));

const sudoku = {
  clues: EMPTY,
  mine: EMPTY,
  fixed: false,
  found: null, // the core's grid
  search: null, // the search that is running
  selected: 0,

  restore() {
    const [clues, mine] = ["clues", "mine"].map((name) =>
      [...address.field(name, /^\d{81}$/, EMPTY)].map(Number),
    );
    const [fixed, solved] = ["fixed", "solved"].map((name) => !!address.field(name, /^1$/));
    if (mine.some((digit, n) => digit && (clues[n] || !fixed))) throw new SyntaxError("mine");
    if (fixed && this.clashes(clues).includes(true)) throw new SyntaxError("clues");
    this.update({ clues, mine, fixed });
    if (solved) this.solve(); // a link never speaks for the core
  },

  grid() {
    return this.clues.map((clue, n) => clue || this.mine[n]);
  },

  /** For each cell: whether its digit stands again in its row, column or box. */
  clashes(grid) {
    const units = grid.map((_, n) => [
      Math.floor(n / 9),
      n % 9,
      Math.floor(n / 27) * 3 + Math.floor((n % 9) / 3),
    ]);
    const together = (a, b) => a !== b && units[a].some((unit, kind) => unit === units[b][kind]);
    return grid.map(
      (digit, a) => digit > 0 && grid.some((other, b) => other === digit && together(a, b)),
    );
  },

  enter(digit) {
    const put = (grid) => grid.map((old, n) => (n === this.selected ? digit : old));
    if (!this.fixed) this.update({ clues: put(this.clues) });
    else if (this.clues[this.selected])
      this.draw("That is a fixed clue. Press Edit clues to change it.");
    else this.update({ mine: put(this.mine) });
  },

  /** Takes 81 cells, past any borders, title lines and what follows a one-line puzzle. */
  load(text) {
    const oneLine = text.match(/(?<![\d._])[\d._]{81}(?![\d._])/)?.[0];
    const rows = text.split("\n").filter((line) => !/^\s*#|[a-z]{2}/i.test(line));
    const cells = (oneLine ?? rows.join("")).match(/[\d._*x]/gi) ?? [];
    if (cells.length !== 81)
      return this.draw(`A puzzle has 81 cells, and that text has ${cells.length}.`);
    const clues = cells.map((cell) => +cell || 0);
    this.update({
      clues,
      mine: EMPTY,
      fixed: sum(clues) > 0 && !this.clashes(clues).includes(true),
    });
  },

  /** Runs the core in short slices, so that the page stays alive. Any change stops it. */
  async solve() {
    if (this.clashes(this.clues).includes(true))
      return this.draw("Clues that clash have no solution.");
    this.update({ fixed: true });
    const search = (this.search = {});
    this.draw("Searching…");
    const run = (await Core.load("sudoku", 4)).exchange(this.grid());
    let [step, cycles] = [{}, 0];
    while (!step.done) {
      await new Promise((resolve) => setTimeout(resolve));
      if (this.search !== search) return;
      for (const end = performance.now() + 30; !step.done && performance.now() < end; cycles++)
        step = run.next();
      $("searched").textContent = step.done ? "" : `${plural(cycles, "cycle", "cycles")} so far`;
    }
    const { key, cycles: taken } = step.value;
    const time = `${plural(taken, "cycle", "cycles")}, or ${(taken / SUDOKU_MHZ).toFixed(2)} µs at ${SUDOKU_MHZ} MHz`;
    Object.assign(this, { found: key, search: null });
    address.save({ solved: true });
    this.draw(
      key
        ? `The core solved it in ${time}.`
        : `No solution${sum(this.mine) ? " with your digits" : ""}. The core found that in ${time}.`,
    );
  },

  update(changes) {
    Object.assign(this, changes, { found: null, search: null });
    const text = (grid) => sum(grid) > 0 && grid.join("");
    address.save({
      clues: text(this.clues),
      mine: text(this.mine),
      fixed: this.fixed,
      solved: false,
    });
    this.draw();
  },

  draw(message) {
    const grid = this.grid();
    const clashes = this.clashes(grid);
    const [clash, full] = [clashes.includes(true), !grid.includes(0)];
    this.cells.forEach((cell, n) => {
      const digit = grid[n] || this.found?.[n] || "";
      const kind = !digit ? "empty" : this.clues[n] ? "clue" : this.mine[n] ? "yours" : "core";
      cell.textContent = digit;
      cell.className = `${kind}${clashes[n] ? " clash" : ""}${n === this.selected ? " selected" : ""}`;
      cell.ariaLabel = `${cell.place}: ${digit} ${kind}${clashes[n] ? ", clashes" : ""}`;
    });
    const won = this.fixed && full && !clash;
    let status = this.fixed
      ? "Play by hand, or let the core finish."
      : "Enter the clues, then fix them.";
    if (clash)
      status = `The ${this.fixed ? "digits" : "clues"} marked ! break a rule${this.fixed ? "" : ", so they cannot be fixed"}.`;
    $("sudoku-status").textContent = message ?? (won ? "You solved it!" : status);
    $("sudoku").classList.toggle("won", won);
    $("fix").textContent = this.fixed ? "Edit clues" : "Fix clues";
    $("fix").disabled = clash && !this.fixed;
    $("finish").textContent = this.search ? "Stop" : "Solve";
    $("wipe").disabled = !sum(this.mine) && !this.found;
    $("searched").textContent = "";
  },

  connect() {
    this.cells = buttonGrid($("grid"), 9, () => {});
    this.cells.forEach((cell, n) => {
      cell.addEventListener("focus", () => {
        this.cells[this.selected].classList.remove("selected");
        this.cells[(this.selected = n)].classList.add("selected");
      });
      cell.oncontextmenu = (event) => {
        event.preventDefault();
        cell.focus();
        this.enter(0);
      };
    });
    $("grid").onkeydown = (event) => {
      if (
        event.ctrlKey ||
        event.metaKey ||
        event.altKey ||
        !/^(\d|Delete|Backspace)$/.test(event.key)
      )
        return;
      event.preventDefault();
      this.enter(+event.key || 0);
    };
    for (const key of $("keypad").children) key.onclick = () => this.enter(+key.value);
    document.onpaste = (event) => {
      if ($("sudoku").hidden) return;
      event.preventDefault();
      this.load(event.clipboardData.getData("text"));
    };
    $("paste").onchange = $("example").onchange = ({ target }) => {
      this.load(target.value);
      target.value = "";
    };
    $("fix").onclick = () => this.update({ fixed: !this.fixed, mine: EMPTY });
    $("wipe").onclick = () => this.update({ mine: EMPTY });
    $("finish").onclick = () => {
      if (!this.search) return this.solve();
      this.search = null;
      this.draw("The search was stopped.");
    };
  },
};
