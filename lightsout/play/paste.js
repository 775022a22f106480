// Reads a pasted Sudoku. It takes the spellings that `lightsout sudoku solve` takes.
"use strict";

const CELLS = /^[\d._*xX-]+$/;
const SEPARATORS = /[\s,;|+/"'`[\](){}]+/;

/** The unsolved puzzles in a text, or else its full grids. Throws a SyntaxError with the cause. */
function readPuzzles(text) {
  text = undecorated(text);
  const words = text.split(/[\s,;|+/"'`[\](){}:=]+/).filter((word) => /\d|\.{4}/.test(word));
  const long = words.filter((word) => word.length >= 40 && !/[a-wyz]{2}|^[^.\d]*$/i.test(word));
  const grids = long.length ? long.map((word) => digitsOf(word, [81])) : gridsOf(text);
  const unsolved = grids.filter((grid) => grid.includes(0));
  if (unsolved.length) return unsolved;
  if (/\dE\+\d\d/i.test(text)) throw new SyntaxError("A spreadsheet has rounded the puzzle.");
  if (/solution|answer/i.test(text) || words.some((w) => w.length > 9 && w.length < 40))
    throw new SyntaxError("That text holds a solution, but no whole puzzle.");
  return grids;
}

function undecorated(text) {
  text = text
    .normalize("NFKC")
    .replace(/\r\n?/g, "\n")
    .replace(/[\ufeff\u200b]/g, "")
    .replace(/[│┃║¦]/g, "|")
    .replace(/[─━═–—]/g, "-")
    .replace(/[·•□]/g, ".")
    .replace(/^ *(#|\/\/).*|[ \t](#|\/\/).*[a-z].*/gim, "")
    .replace(/[[(>]([1-9])[\])<]/g, " $1 ")
    .replace(/\b(null|None)\b(?=\s*[,\]])/g, "0");
  const minusOne = /(?<![^\s[{(,;])-1(?![^\s\]}),;])/g;
  if (text.match(minusOne)?.length > 1) text = text.replace(minusOne, "0");
  // A list of cells is a line of its own, however it is wrapped.
  return text.replace(
    /[[{]([\s\d._*x"'-]*,[\s\d._*x"',-]*)[\]}],?/g,
    (_, list) => `\n${list.replace(/\s+/g, " ").replace(/, ?$/, "")}\n`,
  );
}

function digitsOf(cells, counts) {
  const stray = [...cells].find((cell) => cell && !CELLS.test(cell));
  const shown = `“${[...cells].join("").slice(0, 12)}${cells.length > 12 ? "…" : ""}”`;
  if (stray) throw new SyntaxError(`“${stray}” in ${shown} is neither a digit nor a blank.`);
  if (!counts.includes(cells.length))
    throw new SyntaxError(`A puzzle has 81 cells and a row 9, and ${shown} has ${cells.length}.`);
  return [...cells].map((cell) => +cell || 0);
}

function gridsOf(text) {
  const lines = text.split("\n");
  const dashes = lines.some((line) => /^(?=.*[1-9])(?=.*-)[ |]*([1-9-][ |]*){9}$/.test(line));
  const isBorder = (line) =>
    /[-=~]/.test(line) && !/\w/.test(line) && !(dashes && /^[ |]*(-[ |]*){9}$/.test(line));
  const isTitle = (line) =>
    /[a-wyz].*[a-wyz]/i.test(line) &&
    !/([\d._*][ \t,;|]{0,3}){9}/.test(line.replace(/\d\d\.\d\d\.\d{4}/, ""));
  const isNumber = (line, n) => /^\s*\d{1,3}[.):]\s*$/.test(line) && n < lines.length - 1;
  const rows = lines
    .filter((line, n) => !isBorder(line) && !isTitle(line) && !isNumber(line, n))
    .map(cellsOf)
    .filter((cells) => cells.length);
  const cells = withoutMargins(rows).map((row) => digitsOf(row, [9, 81]));
  if (!cells.length) throw new SyntaxError("That text holds no puzzle.");
  if (cells.every((row) => row.length === 81)) return cells;
  if (cells.length !== 9 && (cells.length % 9 || rows.some((row) => !row.join(""))))
    throw new SyntaxError(`A grid has 9 rows, and that text has ${cells.length}.`);
  return Array.from({ length: cells.length / 9 }, (_, n) =>
    digitsOf(
      cells
        .slice(9 * n, 9 * n + 9)
        .flat()
        .join(""),
      [81],
    ),
  );
}

/** The cells of a line. One that a spreadsheet or a frame leaves empty is "". */
function cellsOf(line) {
  for (const box of ["???", "? ? ?", " ? ? ? ", " ?  ?  ? ", " ?   ?   ? "]) {
    const framed = line.match(`^ *\\|${box}\\|${box}\\|${box}\\| *$`.replaceAll("?", "([1-9 ])"));
    if (framed) return framed.slice(1).map((cell) => cell.trim());
  }
  for (const delimiter of ",;\t|") {
    let fields = line.split(delimiter).map((field) => field.replace(/[\s"']|(?<=\d)\.0$/g, ""));
    if (delimiter === "|" && fields.length === 11) fields = fields.slice(1, -1);
    if (fields.length >= 9 && fields.every((field) => field.length < 2)) return fields;
  }
  return [...line.split(SEPARATORS).join("")];
}

/** Drops a spreadsheet's empty rows and columns, where just nine are left between them. */
function withoutMargins(rows) {
  const nine = (filled) => {
    const first = filled.indexOf(true);
    return filled.lastIndexOf(true) - first === 8 ? [first, first + 9] : [];
  };
  rows = rows.slice(...nine(rows.map((row) => row.some(Boolean))));
  if (rows.length !== 9 || rows.some((row) => row.length !== rows[0].length)) return rows;
  const columns = nine(rows[0].map((_, n) => rows.some((row) => row[n])));
  return rows.map((row) => row.slice(...columns));
}
