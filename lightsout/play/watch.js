// Steps through what the Lights Out core did, beside a timing diagram of its ports.
"use strict";

const watch = {
  cycles: null, // the ports in each cycle, while watching
  now: 0,

  /** The presses to draw in this cycle, how many rows the core has seen, and a caption. */
  scene(size) {
    const [ports, past] = [this.cycles[this.now], this.cycles.slice(0, this.now + 1)];
    const cycle = `Cycle ${this.now - size + 1}:`;
    if (ports.key_valid) {
      const key = past.filter((each) => each.key_valid).flatMap((each) => each.key_row);
      const last = key.length === size * size ? " That clears the board." : "";
      return {
        key,
        rows: size,
        caption: `${cycle} row ${key.length / size} of the key comes out.${last}`,
      };
    }
    // While the rows go in, key_row shows the presses of the first chase.
    const key = past.filter((each) => each.valid).flatMap((each) => each.key_row);
    let caption =
      "the lights are chased to the bottom row. What is left gives the keys, and the core weighs them.";
    if (ports.valid)
      caption = `row ${this.now + 1} goes in. ${this.now ? "The core presses under each light still on above it." : "The core presses nothing in it yet."}`;
    if (ports.done)
      caption = ports.solvable
        ? "done pulses with solvable high. The core chases again, from the best top row."
        : "done pulses with solvable low. No top row clears what is left.";
    return { key, rows: Math.min(this.now + 1, size), caption: `${cycle} ${caption}` };
  },

  draw(size) {
    const names = [
      "clk",
      "valid",
      "board_row",
      "ready",
      "done",
      "solvable",
      "key_valid",
      "key_row",
    ];
    const [width, height] = [8 * size + 12, 25];
    const svg = $("diagram");
    const add = (tag, attributes, text = "") => {
      const element = svg.appendChild(document.createElementNS(svg.namespaceURI, tag));
      for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
      element.textContent = text;
    };
    const shown = this.cycles.slice(0, this.now + 1);
    svg.replaceChildren();
    $("first-cycle").textContent = `−${size - 1}`;
    $("signals").textContent = ["cycle", ...names].join("\n");
    svg.setAttribute("width", width * shown.length + 4);
    svg.setAttribute("height", height * (names.length + 1));
    add("rect", { class: "now", x: width * this.now, width, height: "100%", rx: 4 });
    shown.forEach((_, n) =>
      add("text", { class: "middle", x: width * (n + 0.5), y: 16 }, n - size + 1),
    );
    names.forEach((name, lane) => {
      const [high, low] = [height * (lane + 1) + 3, height * (lane + 2) - 5];
      let path = "";
      shown.forEach((ports, n) => {
        const x = width * n;
        const live =
          ports[{ board_row: "valid", key_row: "key_valid", solvable: "done" }[name]] ?? 1;
        if (!live) {
          add("path", { class: "idle", d: `M${x} ${(high + low) / 2}h${width}` });
        } else if (name.endsWith("_row")) {
          add("rect", {
            class: name,
            x: x + 1,
            y: high,
            width: width - 2,
            height: low - high,
            rx: 5,
          });
          add("text", { class: "middle", x: x + width / 2, y: low - 4 }, ports[name].join(""));
        } else if (name === "clk") {
          path += `M${x} ${low}V${high}h${width / 2}V${low}h${width / 2}`;
        } else {
          path += `${path ? "L" : "M"}${x} ${ports[name] ? high : low}h${width}`;
        }
      });
      add("path", { d: path });
    });
    svg.parentElement.scrollLeft = svg.parentElement.scrollWidth;
    $("back").disabled = this.now === 0;
    $("step").disabled = $("run").disabled = this.now === this.cycles.length - 1;
  },
};
