"use strict";
// Picks a location on the game's board. A location is "x y" or "x1 y1 x2 y2".

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const SMALLEST_CELL = 26; // In pixels. A larger board scrolls.

const isLocation = (value) => /^-?\d+ -?\d+( -?\d+ -?\d+)?$/.test(value);

function cornersOf(location, board) {
  const numbers = location.split(" ").map(Number);
  const corner = (x, y) => board.places.find((place) => place.x === x && place.y === y) ?? { x, y, name: `(${x} ${y})`, neighbours: [] };
  return numbers.length === 2 ? [corner(...numbers)] : [corner(...numbers), corner(...numbers.slice(2))];
}

function locationWords(location, board) {
  const [first, second] = cornersOf(location, board).map((corner) => corner.name);
  if (!second) return `${first} and its neighbours`;
  return first === second ? `the cell ${first}` : `the area ${first} to ${second}`;
}

function cellsIn(location, board) {
  const [first, second] = cornersOf(location, board);
  if (!second) return [...new Set([first.name, ...first.neighbours])];
  const between = (place, axis) => (place[axis] - first[axis]) * (place[axis] - second[axis]) <= 0;
  return board.places.filter((place) => between(place, "x") && between(place, "y")).map((place) => place.name);
}

// The nearest cell that way, preferring one that lies straight ahead.
function cellTowards(cells, from, [right, down]) {
  const ahead = (cell) => (cell.x - from.x) * right + (cell.y - from.y) * down;
  const cost = (cell) => ahead(cell) + 1.5 * Math.abs((cell.x - from.x) * down + (cell.y - from.y) * right);
  return cells.filter((cell) => ahead(cell) > 0.01).sort((a, b) => cost(a) - cost(b))[0] ?? from;
}

function keepClickable(drawing) {
  drawing.style.minWidth = `${(drawing.viewBox.baseVal.width * SMALLEST_CELL) / 100}px`;
  drawing.style.minHeight = `${(drawing.viewBox.baseVal.height * SMALLEST_CELL) / 100}px`;
}

// Gives the new location, or null if the choice is cancelled.
function pickLocation(board, location) {
  const [dialog, area, rectangle] = ["picker", "picker-board", "shape-rectangle"].map(byId);
  const cellNamed = (name) => board.cells.find((cell) => cell.name === name);
  const placeNamed = (name) => board.places.find((place) => place.name === name);
  let cursor = cellNamed(cornersOf(location, board)[0].name) ?? board.cells[0];
  let firstCorner = null;

  function draw() {
    const inside = cellsIn(location, board).filter(cellNamed);
    const marks = Object.fromEntries(inside.map((name) => [name, "picked"]));
    const drawing = drawBoard({ cells: board.cells, pieces: board.pieces, caption: "", upright: true }, board.sides, { marks }, false);
    const ring = svg("circle", { class: "cursor", cx: cursor.x * 100, cy: cursor.y * 100, r: 44 });
    drawing.append(ring);
    fill(area, drawing);
    keepClickable(drawing);
    const what = !rectangle.checked ? "a cell" : firstCorner ? "the opposite corner, or keep this one cell" : "a corner";
    fill(byId("picker-help"), `Click ${what}. Or use the arrow keys and Enter.`);
    const count = `${inside.length} cell${inside.length === 1 ? "" : "s"}`;
    fill(byId("picked"), html("b", {}, `Picked: ${locationWords(location, board)}`), ` (${count})`,
      html("span", { class: "at muted" }, ` · at ${cursor.name}`));
    return ring;
  }

  function pick(name) {
    const { x, y } = placeNamed(name);
    const here = `${x} ${y}`;
    location = rectangle.checked ? `${firstCorner ?? here} ${here}` : here;
    firstCorner = rectangle.checked && !firstCorner ? here : null;
    cursor = cellNamed(name);
    draw();
  }

  area.onclick = ({ target }) => target.dataset.cell && pick(target.dataset.cell);
  area.onkeydown = (event) => {
    if (event.key in ARROWS) {
      cursor = cellTowards(board.cells, cursor, ARROWS[event.key]);
      draw().scrollIntoView({ block: "nearest", inline: "nearest" });
    } else if (event.key === "Enter" || event.key === " ") pick(cursor.name);
    else return;
    event.preventDefault();
  };
  rectangle.onchange = byId("shape-around").onchange = () => {
    const { x, y } = placeNamed(cursor.name);
    [location, firstCorner] = [rectangle.checked ? `${x} ${y} ${x} ${y}` : `${x} ${y}`, null];
    draw();
  };
  byId(location.split(" ").length === 4 ? "shape-rectangle" : "shape-around").checked = true;
  byId("picker-done").onclick = () => dialog.close("done");
  byId("picker-cancel").onclick = () => dialog.close();
  dialog.returnValue = "";
  dialog.showModal();
  draw();
  return new Promise((resolve) => (dialog.onclose = () => resolve(dialog.returnValue ? location : null)));
}
