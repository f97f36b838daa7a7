"use strict";
// Draws a picture's cells and pieces. Touching cells are 100 apart.

const PAINTS = ["white", "black", "red", "blue", "yellow", "green", "purple", "orange", "cyan"];

function polygon(corners, radius, turn = 0) {
  const corner = (_, at) => {
    const angle = (at / corners + turn) * 2 * Math.PI;
    return `${(radius * Math.cos(angle)).toFixed(1)} ${(radius * Math.sin(angle)).toFixed(1)}`;
  };
  return `M${Array.from({ length: corners }, corner).join("L")}z`;
}

const circle = (radius) => `M${-radius} 0a${radius} ${radius} 0 1 0 0-.01z`;

const OUTLINES = {
  square: polygon(4, 70.7, 1 / 8),
  hex: polygon(6, 57.7),
  "hex-pointy": polygon(6, 57.7, 1 / 12),
  circle: circle(48),
};
// Beyond light and dark, sides differ in shape as well as in colour.
const TOKENS = [
  circle(37),
  polygon(4, 46, 1 / 8),
  polygon(4, 48),
  polygon(5, 44, -1 / 4),
  polygon(6, 42),
  "M-36-34h72v34q0 28-36 42q-36-14-36-42z",
];
const NOBODYS = polygon(8, 40, 1 / 16);
const BLOCK = { x: -45, y: -45, width: 90, height: 90, rx: 8 };
const LEAST_TEXT = 11.1; // Pixels on the screen, whatever the board's scale.
const NAMED_CELL = 34; // A cell narrower than this many pixels has no room for its name.
const NUMBERED_CELL = 14; // Below this, there is room only for every second coordinate.
const TILE_COLOURS = 12; // One for each doubling of a tile's number.
const [OUTLINED, SOLID] = ["♔♕♖♗♘♙", "♚♛♜♝♞♟"];

function paintOf(side, sides) {
  if (side === null) return "none";
  const named = sides.map((name) => name.toLowerCase());
  if (PAINTS.includes(named[side])) return named[side];
  const free = PAINTS.filter((paint) => !named.includes(paint));
  return free[side % free.length];
}

const fontHas = new Map();

// Without a font for it, a glyph is drawn as the same box as a character that does not exist.
function canDraw(glyph) {
  const print = (text) => {
    const canvas = html("canvas", { width: 16, height: 16 });
    canvas.getContext("2d").fillText(text, 2, 12);
    return canvas.toDataURL();
  };
  if (!fontHas.has(glyph)) fontHas.set(glyph, glyph < "\u2000" || print(glyph) !== print("\u{10fffd}"));
  return fontHas.get(glyph);
}

// `sides` has a name, maybe empty, for each side.
function drawPiece({ glyph: wanted, name, side, note }, sides) {
  const glyph = canDraw(wanted) ? wanted : name.slice(0, 1);
  const figure = Math.max(OUTLINED.indexOf(glyph || "?"), SOLID.indexOf(glyph || "?"));
  const paint = paintOf(side, sides);
  const parts = [];
  if (wanted === "■") {
    parts.push(svg("rect", { class: "wall", ...BLOCK }));
  } else if (side === null && /^\d+$/.test(glyph)) {
    const colour = Math.max(1, Math.min(TILE_COLOURS, Math.floor(Math.log2(glyph))));
    parts.push(svg("rect", { class: `tile tile-${colour}`, ...BLOCK }));
    parts.push(svg("text", { class: "letter", style: `--size: ${Math.min(42, 112 / glyph.length)}px` }, glyph));
  } else if (figure >= 0 && sides.length <= 2) {
    parts.push(svg("text", { class: "figure body" }, asText(SOLID[figure])));
    if (paint === "white") parts.push(svg("text", { class: "figure lines" }, OUTLINED[figure]));
  } else {
    const shape = side === null ? NOBODYS : TOKENS[sides.length > 2 ? side % TOKENS.length : 0];
    // A token that is only a disc or the like needs no second one inside it.
    const letters = /^[●○⛀⛂]$/.test(glyph) ? "" : figure >= 0 ? SOLID[figure] : glyph.toUpperCase();
    const size = figure >= 0 ? 58 : [...letters].length > 1 ? 32 : 44;
    parts.push(svg("path", { class: "token", d: shape }));
    parts.push(svg("text", { class: "letter", style: `--size: ${size}px` }, asText(letters)));
  }
  if (note) {
    const pip = [svg("circle", { class: "pip", r: 16 }), svg("text", {}, note)];
    parts.push(svg("g", { transform: "translate(28 28)" }, pip));
  }
  return svg("g", { class: `piece paint-${paint}` }, parts);
}

const drawIcon = (piece, sides) =>
  svg("svg", { class: "icon", viewBox: "-50 -50 100 100", "aria-hidden": true }, drawPiece(piece, sides));

function drawArrow(from, to) {
  const length = Math.hypot(to.x - from.x, to.y - from.y);
  const angle = (Math.atan2(to.y - from.y, to.x - from.x) * 180) / Math.PI;
  const [neck, tip] = [length - 58, length - 32];
  return svg("path", {
    class: "arrow",
    "data-cells": `${from.name} ${to.name}`,
    transform: `translate(${from.x} ${from.y}) rotate(${angle})`,
    d: `M0-6H${neck}v-11L${tip} 0L${neck} 17v-11H0z`,
  });
}

// Letters below and numbers beside a grid whose names are such. Otherwise null.
function drawCoordinates(cells) {
  const [files, ranks] = [new Map(), new Map()];
  for (const { name, shape, x, y } of cells) {
    const [, file, rank] = /^([a-z]+)(\d+)$/.exec(name) ?? [];
    if (shape !== "square" || !file) return null;
    if ((files.get(file) ?? x) !== x || (ranks.get(rank) ?? y) !== y) return null;
    files.set(file, x);
    ranks.set(rank, y);
  }
  const [left, bottom] = [Math.min(...files.values()) - 58, Math.max(...ranks.values()) + 54];
  return [
    [...files].map(([file, x]) => svg("text", { class: "coordinate file", x, y: bottom }, file)),
    [...ranks].map(([rank, y]) => svg("text", { class: "coordinate rank-name", x: left, y }, rank)),
  ];
}

// Pairs of cells. For a game that gives no arrows they follow the clicks, as far as the landing.
function arrowsOf({ arrows, clicks = [], marks = {} }) {
  if (arrows) return arrows;
  const end = clicks.findIndex((name, step) => step && marks[name] === "to");
  // A piece that lands flies over what it hits on the way.
  const stops = end > 0 ? clicks.slice(0, end + 1).filter((name, step) => !step || marks[name] !== "hit") : clicks;
  return stops.slice(1).map((to, step) => [stops[step], to]);
}

// Text in an SVG shrinks with it. Each board is told, as --least, how large its text must be drawn.
const boardSizes = new ResizeObserver((entries) => {
  for (const { target: board } of entries) {
    if (!board.isConnected) boardSizes.unobserve(board);
    const scale = board.getScreenCTM()?.a;
    if (!scale) continue;
    board.style.setProperty("--least", `${LEAST_TEXT / scale}px`);
    board.classList.toggle("tiny", scale * 100 < NAMED_CELL);
    board.classList.toggle("dense", scale * 100 < NUMBERED_CELL);
  }
});

// `move` is a MoveNote. `picking` has the cells that are picked and open, and `pick(name)`.
function drawBoard(picture, sides, move, flipped, picking) {
  const scale = flipped && !picture.upright ? -100 : 100;
  const cells = picture.cells.map((cell) => ({ ...cell, x: cell.x * scale, y: cell.y * scale }));
  const named = new Map(cells.map((cell) => [cell.name, cell]));
  const held = new Map(picture.pieces.map((piece) => [piece.cell, piece]));
  const marks = Object.entries(move.marks ?? {});
  const at = (name, ...children) => {
    const cell = named.get(name);
    return cell && svg("g", { transform: `translate(${cell.x} ${cell.y})` }, children);
  };
  const outline = (name, kind) =>
    at(name, svg("path", { class: kind, d: OUTLINES[named.get(name)?.shape], transform: "scale(.95)" }));
  // Two shades are the lightest and the darkest, whichever numbers they have.
  const darkest = cells.reduce((most, cell) => Math.max(most, cell.shade), 1);

  const ground = cells.map(({ name, shape, shade }) => {
    const piece = held.get(name);
    const words = piece ? `${name}: ${[sides[piece.side], piece.name, piece.note].filter(Boolean).join(" ")}` : name;
    const open = picking?.open.has(name) ? " open" : "";
    const press = (event) => {
      if (!["Enter", " "].includes(event.key) || event.repeat) return;
      event.preventDefault();
      event.stopPropagation();
      picking.pick(name);
    };
    const attributes = {
      class: `cell shade-${Math.round((shade * 2) / darkest)}${open}`,
      d: OUTLINES[shape],
      "data-cell": name,
      click: picking && (() => picking.pick(name)),
      ...(open && { tabindex: 0, role: "button", keydown: press }),
    };
    return at(name, svg("path", attributes, svg("title", {}, words)));
  });
  const coordinates = drawCoordinates(cells);
  const labels = coordinates ??
    cells.map(({ name }) => !held.has(name) && at(name, svg("text", { class: "cell-name", y: 24 }, name)));
  const arrows = arrowsOf(move).map(([from, to]) =>
    from !== to && named.has(from) && named.has(to) && drawArrow(named.get(from), named.get(to)));
  const burst = () => svg("g", { transform: "translate(-28 -28)", "pointer-events": "none" },
    svg("circle", { class: "burst", r: 15 }), svg("path", { d: "M-6-6L6 6M6-6L-6 6" }));
  const hint = (name) => at(name, svg("circle", held.has(name) ? { class: "hint ring", r: 45 } : { class: "hint", r: 13 }));

  const extent = (key) => {
    const values = cells.map((cell) => cell[key]);
    return [Math.min(...values) - 62, Math.max(...values) - Math.min(...values) + 124];
  };
  const [[left, width], [top, height]] = [extent("x"), extent("y")];
  const board = svg(
    "svg",
    {
      class: coordinates ? "board lettered" : "board",
      viewBox: `${left} ${top} ${width} ${height}`,
      role: picking ? "group" : "img",
      "aria-label": `The board. ${picture.caption}`,
    },
    ground,
    marks.map(([name, mark]) => outline(name, `mark ${mark}`)),
    picking?.picked.map((name) => outline(name, "mark picked")),
    labels,
    arrows,
    picture.pieces.map((piece) => at(piece.cell, drawPiece(piece, sides))),
    marks.map(([name, mark]) => mark === "hit" && at(name, burst())),
    [...(picking?.open ?? [])].map(hint),
  );
  boardSizes.observe(board);
  return board;
}
