// Opens the position that the address holds.
"use strict";

function showGame(game) {
  for (const name of ["lights", "sudoku"]) {
    $(name).hidden = name !== game;
    $(`show-${name}`).ariaPressed = name === game;
  }
  address.save({ game });
  verdict.follow(sudoku);
  // The large core takes a moment to compile, and does so on its first cycle.
  if (game === "sudoku") Core.load("sudoku", 4).then((core) => core.cycle());
}

let opened; // the link that was opened last

async function openAddress() {
  const link = (opened = new Link(location.hash));
  const named = link.take("game", /^(lights|sudoku)$/, "the choice of game");
  const game = named ?? (link.has("game") && link.has("clues") ? "sudoku" : "lights");
  const [board, grid] = [lights.positionIn(link), sudoku.positionIn(link)];
  await lights.choose(board.size, board.states);
  if (opened !== link) return; // Back was pressed again meanwhile
  history.replaceState(null, "", "#");
  lights.restore(board);
  sudoku.restore(grid);
  showGame(game);
  const lost = new Intl.ListFormat("en").format(link.losses());
  $("problem").textContent = lost && `This link is damaged. It has lost ${lost}; the rest is kept.`;
  document.body.dataset.ready = "";
}

lights.connect();
sudoku.connect();
for (const game of ["lights", "sudoku"]) $(`show-${game}`).onclick = () => showGame(game);
for (const action of ["click", "keydown", "change", "paste"])
  document.addEventListener(action, () => ($("problem").textContent = ""));
window.onhashchange = openAddress;
openAddress();
