"use strict";
// The panels beside the picture. Each takes the Viewer, and shows its present frame.

const TURNS_LISTED = 150; // Either side of the present one: a war may have thousands.
const NARROW = matchMedia("(max-width: 900px)"); // As in viewer.css.

// The moves of a simultaneous step, or else the frame itself.
const partsOf = (frame) => frame.step ?? [frame];
const scoreText = (score) => (Number.isInteger(score) ? score : Number(score.toPrecision(Math.abs(score) < 1e4 ? 5 : 8)));

function showPanel(id, wanted, content) {
  byId(id).hidden = !wanted;
  if (wanted) fill(byId(id), content());
}

// With no room beside the picture, a foul and the result go above it, next to the controls,
// and the mission and the rules go to the top of the page.
function placePanels() {
  const panels = ["foul", "over"].map(byId);
  byId("rules").classList.toggle("panel", !NARROW.matches);
  if (NARROW.matches) {
    document.querySelector(".caption").after(...panels);
    document.querySelector(".viewer").before(byId("mission"), byId("rules"));
  } else {
    document.querySelector(".aside").prepend(...panels, byId("mission"));
    byId("players").after(byId("rules"));
  }
}

function showBriefing({ howToPlay, mission, unit }) {
  fill(byId("rules").querySelector("ul"), howToPlay.map((line) => html("li", {}, line)));
  fill(byId("moves-heading"), `${sentenceCase(unit)}s`);
  showPanel("mission", mission.title || mission.description, () => [
    html("b", {}, mission.title || "The mission"), " ", mission.description]);
}

function showPlayers(viewer) {
  const { replay, frame } = viewer;
  const line = (player, seat) => {
    const out = frame.out?.includes(seat);
    const next = [frame.next].flat().includes(seat);
    const role = [viewer.sides[player.side], `seat ${seat}`, out ? "out" : next && "to play"];
    const ownTurn = (each) => partsOf(each).find((part) => part.seat === seat && "took" in part);
    const took = ownTurn(replay.frames.findLast((each, at) => at <= viewer.at && ownTurn(each)) ?? {})?.took;
    const timer = frame.timers?.[seat];
    const name = html("bdi", { class: "strong name" }, player.name);
    return html(
      "div",
      { class: `player${out ? " out" : next ? " next" : ""}` },
      viewer.icon(seat),
      html("div", { class: "who" }, player.link ? html("a", { href: player.link }, name) : name,
        html("div", { class: "muted small" }, role.filter(Boolean).join(" · "))),
      html("div", { class: "clock" },
        frame.clocks && seat !== replay.person && html("div", { class: "strong", title: "Left on the game clock" }, `${secondsText(frame.clocks[seat])} left`),
        took > 0 && html("div", { class: "muted", title: "Time taken on its last turn" },
          replay.gameClock ? `took ${secondsText(took)}` : `${secondsText(took)} of ${secondsText(replay.limit)}`),
        timer && html("div", { class: "timer", title: "The scenario's timer: one second a turn" },
          `Timer ${minutesText(timer[0])} ${timer[1] ? (timer[2] ? "↑" : "↓") : "stopped"}`)),
      typeof frame.scores?.[seat] === "number" && html("div", { class: "score", title: "Score" }, scoreText(frame.scores[seat])),
    );
  };
  fill(byId("players"), replay.players.map(line));
}

function listLine(viewer, at, seat, ...words) {
  const { turn, then } = viewer.replay.frames[at];
  const jump = (event) => {
    event.preventDefault();
    viewer.jump(at);
  };
  return html("li", {}, html("a", { href: viewer.linkTo(at), "aria-current": at === viewer.at, tabindex: -1, click: jump },
    html("span", { class: "muted n" }, !then && turn),
    seat === undefined ? html("span") : viewer.icon(seat),
    html("span", {}, words)));
}

// A list is one stop for Tab, at its `current` line, which keeps the focus if the list had it.
function fillList(list, lines, current) {
  const hadFocus = list.contains(document.activeElement);
  fill(list, lines);
  if (!current) return;
  current.firstChild.tabIndex = 0;
  if (hadFocus) current.firstChild.focus({ preventScroll: true });
  list.scrollTop = current.offsetTop - (list.clientHeight - current.offsetHeight) / 2;
}

function showMoves(viewer) {
  const first = Math.max(0, viewer.at - TURNS_LISTED);
  const lines = viewer.replay.frames.slice(first, viewer.at + TURNS_LISTED).map((frame, offset) =>
    listLine(viewer, first + offset, frame.seat, partsOf(frame).map((part) =>
      html("span", { class: part.foul ? "bad strong" : "part" }, frame.step && viewer.icon(part.seat), viewer.deed(part)))));
  fillList(byId("moves"), lines, lines[viewer.at - first]);
}

function showEvents(viewer) {
  const { frames, players } = viewer.replay;
  const events = frames.slice(0, viewer.at + 1).flatMap((frame, at) => viewer.eventsOf(frame).map((event) => [at, ...event]));
  const lines = events.slice(-TURNS_LISTED).map(([at, seat, kind, text]) =>
    listLine(viewer, at, seat, html("bdi", { class: "muted" }, `To ${players[seat].name}: `),
      html("span", { class: "lines" }, kind === "sound" ? `♪ ${text}` : text)));
  byId("scenario").hidden = !lines.length;
  fillList(byId("events"), lines, lines.at(-1));
}

// What the bots wrote to stderr in the turn on show.
function showOutput({ replay, frame }) {
  showPanel("output", replay.frames.some((each) => each.output), () => [
    html("h2", {}, `Stderr in this ${replay.unit}`),
    frame.output?.map(([seat, text]) => [html("h3", { class: "name" }, replay.players[seat].name), html("pre", {}, text)])
      ?? html("p", { class: "muted small" }, "Nothing was written."),
  ]);
}

function showLegend(viewer) {
  const { legend, cells } = viewer.picture;
  byId("key").hidden = !legend.length;
  fill(byId("legend"), legend.map(([glyph, name, moves]) => [
    html("dt", {}, cells.length ? drawIcon({ glyph, name, side: 0 }, ["", ""]) : asText(glyph)),
    html("dd", {}, html("b", {}, name), " ", html("span", { class: "muted" }, moves)),
  ]));
}

function showFoul({ replay, frame }) {
  const foul = frame.foul;
  const [reason, ...output] = (foul?.message ?? "").split("\n"); // Then the end of its stderr.
  const message = ([fromBot, text]) =>
    html("pre", { class: fromBot ? "sent" : "heard" }, html("b", {}, fromBot ? "The bot sent" : "The referee sent"), text);
  showPanel("foul", foul, () => [
    html("h2", {}, html("span", { class: `badge kind ${foul.kind.toLowerCase()}` }, foul.kind), " ", foul.rule),
    html("p", { class: "small name" }, html("bdi", { class: "strong" }, replay.players[frame.seat].name),
      foul.turn ? `, in ${replay.unit} ${foul.turn}.` : ", before play.", foul.summary && ` It is a foul when a player ${foul.summary}.`),
    reason && html("p", { class: "lines" }, reason),
    output.length > 0 && html("pre", {}, output.join("\n")),
    foul.evidence && [html("h3", {}, "The offending message"), html("pre", { id: "evidence" }, foul.evidence)],
    foul.exchange?.length > 0 && html("details", { open: NARROW.matches ? undefined : "" },
      html("summary", {}, "The XML exchanged"), html("div", { class: "exchange" }, foul.exchange.map(message))),
    foul.withheld && html("p", { class: "note" }, "What the bot wrote is left out, as it could name its author."),
    foul.case && [
      html("a", { id: "case", class: "button primary", download: foul.file, href: `data:application/xml,${encodeURIComponent(foul.case)}` },
        "Download the test case"),
      html("p", { class: "note name" }, "Try a mended bot on it: ", html("code", {}, foul.command)),
    ],
  ]);
}

function showEnding(viewer) {
  const { ending, players, frames, unit } = viewer.replay;
  showPanel("over", ending && viewer.at === frames.length - 1, () => {
    const places = ending.places.map((place, seat) => ({ ...place, name: players[seat].name })).sort((a, b) => a.rank - b.rank);
    const winners = places.filter((place) => place.outcome === "victory").map((place) => place.name);
    const drawn = places.some((place) => place.outcome === "draw");
    const unwon = !drawn ? "Nobody wins" : places.length > 1 ? "A draw" : `${places[0].name} scores ${scoreText(places[0].score)}`;
    const verdict = winners.length ? `${winners.join(" and ")} win${winners.length > 1 ? "" : "s"}` : unwon;
    const reason = ending.reason.replace(/\bseat (\d+)\b/g, (words, seat) => (players[seat] ? `${words} (${players[seat].name})` : words));
    const sides = new Set(players.map((player) => player.side)).size;
    const fate = ({ outcome, foul, resigned }) => {
      if (foul) return html("span", { class: "bad" }, `Foul: ${foul}`);
      if (resigned) return html("span", {}, "Resigned");
      if (outcome === "defeat" && sides > 2) return ""; // Its place says more.
      return html("span", { class: `outcome ${outcome}` }, outcome === "draw" && sides === 1 ? "finished" : outcome);
    };
    return [
      html("h2", {}, verdict),
      html("p", { class: "name" }, `Game over after ${ending.turns} ${unit}${ending.turns === 1 ? "" : "s"}: ${reason}.`),
      html("table", { class: "small" }, html("tbody", {}, places.map((place) =>
        html("tr", {}, html("td", { class: "rank" }, place.rank),
          html("td", { class: "name" }, html("div", { class: "spread" }, html("bdi", {}, place.name), fate(place))),
          html("td", { class: "n" }, scoreText(place.score)))))),
    ];
  });
}

function showStderr({ players }) {
  const wrote = players.filter((player) => player.stderr);
  showPanel("stderr", wrote.length, () => [
    html("h2", {}, "Stderr of the whole match"),
    wrote.map((player) => [html("h3", { class: "name" }, player.name), html("pre", {}, player.stderr)]),
  ]);
}
