"use strict";
// Draws a picture's rows of cards: those in the middle, then each seat's.

const LONG_ROW = 12; // Beyond this many, a row's cards are drawn as strips.
const CARD_FORMS = [["roomy"], [], ["compact"], ["compact", "tight"]]; // Classes of the stage, the largest first.

// With an `offer`, the card is a button: {label, take}.
function drawCard([title, glyph, detail, suit], isNew, offer) {
  if (!title) return html("span", { class: "card down", role: "img", "aria-label": "A card, face down" });
  const button = offer && { title: offer.label, "aria-label": `${offer.label}: ${title}, ${detail}`, "data-choice": offer.label, click: offer.take };
  return html(
    offer ? "button" : "span",
    { class: `card suit-${suit === null ? "none" : suit % 4}${isNew ? " new" : ""}`, title: detail, ...button },
    html("span", { class: "title" }, title),
    html("span", { class: "glyph", "aria-hidden": true }, asText(glyph)),
    html("span", { class: "detail" }, detail),
  );
}

const drawGroups = (groups, isNew = () => false, offers = undefined) =>
  html("span", { class: "groups" }, groups.map((group) =>
    html("span", { class: "group" }, group.map((face) => drawCard(face, isNew(face), offers?.get(face[0]))))));

// Cards that were not in their row in `earlier` stand out. A row's label may count its cards.
// The seat `first`, if given, comes before all others. `picture.offers` makes cards buttons, by title.
function drawCards(picture, earlier, actor, headingOf, first) {
  const place = (row, face) => `${row.seat} ${row.label.replace(/\d+/g, "")} ${face[0]}`;
  const before = new Set(earlier.rows.flatMap((row) => row.groups.flat().map((face) => place(row, face))));
  const drawRow = (row, at) => {
    if (row.seat !== null && !row.groups.length) return html("p", { class: "remark" }, row.label);
    const form = at && row.seat !== null ? " piled" : row.groups.flat().length > LONG_ROW ? " long" : "";
    return html("div", { class: `row${form}` },
      html("h4", {}, row.label), drawGroups(row.groups, (face) => !before.has(place(row, face)), picture.offers));
  };
  const seats = [...new Set(picture.rows.map((row) => row.seat))];
  return seats.sort((a, b) => (b === first) - (a === first)).map((seat) =>
    html(
      "div",
      { class: `zone${seat === null ? " middle" : seat === actor ? " actor" : ""}${seat === first ? " own" : ""}`, "data-seat": seat ?? undefined },
      seat !== null && html("h3", {}, headingOf(seat)),
      picture.rows.filter((row) => row.seat === seat).map(drawRow),
    ),
  );
}

// Gives the cards just drawn the largest form in which the whole table is on the screen.
function fitCards(stage) {
  stage.classList.toggle("crowded", stage.querySelectorAll("[data-seat]").length > 3 && !stage.querySelector(".board"));
  if (!stage.querySelector(".zone")) return;
  // Long rules or a mission above the table can be scrolled away, and should not shrink it.
  const panel = stage.parentElement;
  const room = innerHeight - Math.min(panel.getBoundingClientRect().top + scrollY, innerHeight / 6);
  for (const form of CARD_FORMS) {
    for (const name of CARD_FORMS.flat()) stage.classList.toggle(name, form.includes(name));
    if (stage.getBoundingClientRect().bottom - panel.getBoundingClientRect().top <= room) return;
  }
}
