"use strict";
// Draws a picture's rows of cards: those in the middle, then each seat's.

function drawCard([title, glyph, detail, suit], isNew = false) {
  if (!title) return html("span", { class: "card down", role: "img", "aria-label": "A card, face down" });
  return html(
    "span",
    { class: `card suit-${suit === null ? "none" : suit % 4}${isNew ? " new" : ""}`, title },
    html("span", { class: "title" }, title),
    html("span", { class: "glyph", "aria-hidden": true }, asText(glyph)),
    html("span", { class: "detail" }, detail),
  );
}

const drawGroups = (groups, isNew = () => false) =>
  html("span", { class: "groups" },
    groups.map((group) => html("span", { class: "group" }, group.map((face) => drawCard(face, isNew(face))))));

// Cards that were not in their row in `earlier` stand out. A row's label may count its cards.
// The seat `first`, if given, comes before all others.
function drawCards(picture, earlier, actor, headingOf, first) {
  const place = (row, face) => `${row.seat} ${row.label.replace(/\d+/g, "")} ${face[0]}`;
  const before = new Set(earlier.rows.flatMap((row) => row.groups.flat().map((face) => place(row, face))));
  const drawRow = (row, at) =>
    html("div", { class: at && row.seat !== null ? "row piled" : "row" },
      html("h4", {}, row.label), drawGroups(row.groups, (face) => !before.has(place(row, face))));
  const seats = [...new Set(picture.rows.map((row) => row.seat))];
  return seats.sort((a, b) => (b === first) - (a === first)).map((seat) =>
    html(
      "div",
      { class: `zone${seat === null ? " middle" : seat === actor ? " actor" : ""}`, "data-seat": seat ?? undefined },
      seat !== null && html("h3", {}, headingOf(seat)),
      picture.rows.filter((row) => row.seat === seat).map(drawRow),
    ),
  );
}
