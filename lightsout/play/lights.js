// Lights Out. This file knows what a press does. Every key comes from the core.
"use strict";

const lights = {
  size: 5,
  states: 2,
  start: [], // the board that was posed
  moves: [], // the buttons pressed since
  hints: false,
  setup: false,

  async restore() {
    const size = +address.field("size", /^[3-6]$/, 5);
    const states = +address.field("states", /^[23]$/, 2);
    const start = address.field("board", new RegExp(`^[0-${states - 1}]{${size * size}}$`));
    const moves =
      address
        .field("moves", /^\d+(\.\d+)*$/)
        ?.split(".")
        .map(Number) ?? [];
    if (moves.some((move) => !start || move >= size * size)) throw new SyntaxError("moves");
    const [hints, setup] = ["hints", "setup"].map((name) => !!address.field(name, /^1$/));
    await this.choose(size, states);
    if (start) this.update({ start: [...start].map(Number), moves, hints, setup });
    else this.random(5);
  },

  async choose(size, states) {
    const loading = (this.loading = Core.load(`lights-${size}-${states}`, states - 1));
    const core = await loading;
    if (this.loading !== loading) return; // another board was chosen meanwhile
    Object.assign(this, { core, size, states });
    this.cells = buttonGrid($("board"), size, (cell) => this.click(cell));
    [$("size").value, $("states").value] = [size, states];
  },

  /** A board after each of the listed buttons is pressed. */
  pressed(board, buttons) {
    const distance = (a, b) =>
      Math.abs(Math.floor(a / this.size) - Math.floor(b / this.size)) +
      Math.abs((a % this.size) - (b % this.size));
    return board.map(
      (light, n) => (light + buttons.filter((b) => distance(b, n) <= 1).length) % this.states,
    );
  },

  /** The core's answer, and its ports in each cycle. */
  ask(board) {
    const [run, seen] = [this.core.exchange(board), []];
    // The contract gives the core one cycle for each light, so even a faulty one cannot hang us.
    while (seen.length <= board.length + 2 * this.size) {
      const { done, value } = run.next();
      if (done) return { ...value, seen };
      seen.push(value);
    }
    return { key: null, seen };
  },

  random(presses) {
    const dark = Array(this.size ** 2).fill(0);
    let start;
    do {
      // Presses are drawn without putting back, so that none undoes another.
      const bag = dark.flatMap((_, n) => Array(this.states - 1).fill(n));
      const count = Math.min(presses, bag.length - 1);
      const buttons = Array.from(
        { length: count },
        () => bag.splice(Math.random() * bag.length, 1)[0],
      );
      // With three colours, one press undoes two.
      start = this.pressed(dark, this.states === 2 ? buttons : [...buttons, ...buttons]);
    } while (!sum(start));
    this.update({ start, moves: [], hints: false, setup: false });
  },

  click(cell) {
    if (watch.cycles) return;
    if (!this.setup) return this.update({ moves: [...this.moves, cell] });
    this.update({ start: this.start.map((light, n) => (light + (n === cell)) % this.states) });
  },

  update(changes) {
    Object.assign(this, changes);
    const { size, states, hints, setup } = this;
    address.save({
      size,
      states,
      board: this.start.join(""),
      moves: this.moves.join("."),
      hints,
      setup,
    });
    clearInterval(this.timer);
    watch.cycles = null;
    this.draw();
  },

  draw() {
    const board = this.pressed(this.start, this.moves);
    const won = !this.setup && this.moves.length > 0 && !sum(board);
    const [first, now] = [this.ask(this.start), this.ask(board)];
    let [shown, marks, rows, status] = [
      board,
      (this.hints && now.key) || [],
      this.size,
      "Turn every light off.",
    ];
    if (watch.cycles) {
      ({ key: marks, rows, caption: status } = watch.scene(this.size));
      shown = this.pressed(
        board,
        marks.flatMap((count, n) => Array(count).fill(n)),
      );
      watch.draw(this.size);
    } else if (won) {
      const best = first.key && this.moves.length === sum(first.key);
      status = `You won in ${plural(this.moves.length, "press", "presses")}${best ? ", the fewest possible!" : "!"}`;
    } else if (!now.key) {
      status = "This board has no solution.";
    } else if (this.hints) {
      status = `${plural(sum(now.key), "press", "presses")} to go. The core answered in ${plural(now.cycles, "cycle", "cycles")}.`;
    } else if (this.setup) {
      status = "Each click now changes one light. Press Setup again to play.";
    } else if (!sum(board)) {
      status = "The board is dark. Pick Random or Setup.";
    }
    this.cells.forEach((cell, n) => {
      const [light, mark] = [shown[n], marks[n] ?? 0];
      Object.assign(cell.dataset, { light, mark });
      cell.classList.toggle("unseen", n >= rows * this.size);
      cell.textContent = light ? (this.states === 2 ? "✦" : light) : "";
      const state = this.states === 2 ? ["off", "on"][light] : light;
      cell.ariaLabel = `${cell.place}: ${state}${["", ", press", ", press twice"][mark]}`;
    });
    $("lights-status").textContent = status;
    $("lights").classList.toggle("won", won && !watch.cycles);
    $("presses").textContent = this.moves.length;
    $("fewest").textContent = first.key ? sum(first.key) : "–";
    $("undo").disabled = $("restart").disabled = !this.moves.length;
    $("hardware").hidden = !watch.cycles;
    for (const [id, on] of [
      ["setup", this.setup],
      ["solve", this.hints],
      ["watch", watch.cycles],
    ])
      $(id).ariaPressed = !!on;
  },

  connect() {
    $("size").onchange = $("states").onchange = async () => {
      await this.choose(+$("size").value, +$("states").value);
      this.random(5);
    };
    $("random5").onclick = () => this.random(5);
    $("random10").onclick = () => this.random(10);
    $("setup").onclick = () =>
      this.update({ setup: !this.setup, start: this.pressed(this.start, this.moves), moves: [] });
    $("solve").onclick = () => this.update({ hints: !this.hints, setup: false });
    $("undo").onclick = () => this.update({ moves: this.moves.slice(0, -1) });
    $("restart").onclick = () => this.update({ moves: [] });
    $("watch").onclick = () => {
      const stop = watch.cycles;
      this.update({ setup: false });
      if (!stop)
        Object.assign(watch, {
          now: 0,
          cycles: this.ask(this.pressed(this.start, this.moves)).seen,
        });
      this.draw();
    };
    const step = (by) => {
      watch.now += by;
      if (watch.now === watch.cycles.length - 1) clearInterval(this.timer);
      this.draw();
    };
    const instead = (action) => () => {
      clearInterval(this.timer);
      action();
    };
    $("back").onclick = instead(() => step(-1));
    $("step").onclick = instead(() => step(1));
    $("run").onclick = instead(() => (this.timer = setInterval(step, 700, 1)));
  },
};
