"use strict";
// Reads the data of admin/web/replay/frames.py and pictures.py.

// A picture or, in a game that has none, {text}. `view` is an index into replay.viewers.
function pictureOf(replay, frame, view) {
  const thing = (index) => replay.things[index];
  const packed = thing(frame.views[view]);
  if (typeof packed === "string") {
    return { text: packed, cells: [], pieces: [], rows: [], caption: "", sides: [], legend: [] };
  }
  const [cells, pieces, rows, caption, sides, legend, text, upright] = packed;
  return {
    cells: thing(cells).map(([name, x, y, shape, shade]) => ({ name, x, y, shape, shade })),
    pieces: pieces.map(thing).map(([cell, glyph, name, side, note]) => ({ cell, glyph, name, side, note })),
    rows: rows.map(thing).map(([label, groups, seat]) => ({
      label,
      seat,
      groups: groups.map((group) => group.map(thing)),
    })),
    caption: thing(caption),
    sides: thing(sides),
    legend: thing(legend),
    text: thing(text) || undefined,
    upright,
  };
}

// Fouls, resignations and new deals come between turns. Each such frame gets a `then`, which
// counts from 1 after the frame of its turn, so that a turn and a `then` name one frame.
function countBetweenTurns(frames) {
  for (const [at, frame] of frames.entries()) {
    frame.then ??= frames[at - 1]?.turn === frame.turn ? frames[at - 1].then + 1 : 0;
  }
}

const sentenceCase = (text) => text[0].toUpperCase() + text.slice(1);

// What a frame's seat did, in a few words.
function deedOf(frame, secret) {
  if (frame.foul) return `${frame.foul.kind}: ${frame.foul.rule}`;
  if (frame.seat === undefined) return frame.dealt ? "A new deal" : frame.then || frame.turn ? "Play goes on" : "Start";
  if (secret || frame.move === undefined) return "Moves unseen";
  return frame.words ? sentenceCase(frame.words) : frame.move;
}

function secondsText(seconds) {
  if (seconds < 0.9995) return `${Number((seconds * 1000).toPrecision(2))} ms`;
  if (seconds < 60) return `${Number(seconds.toPrecision(3))} s`;
  return minutesText(seconds);
}

function minutesText(seconds) {
  const whole = Math.max(0, Math.floor(seconds));
  return `${Math.floor(whole / 60)}:${String(whole % 60).padStart(2, "0")}`;
}

// Where the rules draw symbols, a browser may prefer an emoji, which takes no colour.
const asText = (glyph) => (/^[\u2190-\u2bff]$/.test(glyph) ? `${glyph}\ufe0e` : glyph);
