// Opens the position that the address holds.
"use strict";

function showGame(game) {
  for (const name of ["lights", "sudoku"]) {
    $(name).hidden = name !== game;
    $(`show-${name}`).ariaPressed = name === game;
  }
  address.save({ game });
  // The large core takes a moment to compile, and does so on its first cycle.
  if (game === "sudoku") Core.load("sudoku", 4).then((core) => core.cycle());
}

async function openAddress() {
  try {
    const game = address.field("game", /^(lights|sudoku)$/, "lights");
    if (
      location.hash.length > 1 &&
      !["game", "board", "clues"].some((name) => address.read().has(name))
    ) {
      throw new SyntaxError("position");
    }
    await lights.restore();
    sudoku.restore();
    showGame(game);
    $("problem").textContent = "";
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw error;
    history.replaceState(null, "", "#");
    await openAddress();
    $("problem").textContent =
      `This link is damaged (its “${error.message}” cannot be read), so here is a new game.`;
  }
  document.body.dataset.ready = "";
}

lights.connect();
sudoku.connect();
for (const game of ["lights", "sudoku"]) $(`show-${game}`).onclick = () => showGame(game);
window.onhashchange = openAddress;
openAddress();
