"use strict";
// The panels beside the picture. Each takes the Viewer, and shows its present frame.

const TURNS_LISTED = 150; // Either side of the present one: a war may have thousands.

// The moves of a simultaneous step, or else the frame itself.
const partsOf = (frame) => frame.step ?? [frame];
const scoreText = (score) => (Number.isInteger(score) ? score : Number(score.toPrecision(Math.abs(score) < 1e4 ? 5 : 8)));

function showPanel(id, wanted, content) {
  byId(id).hidden = !wanted;
  if (wanted) fill(byId(id), content());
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
  const jump = (event) => {
    event.preventDefault();
    viewer.jump(at);
  };
  return html("li", {}, html("a", { href: viewer.linkTo(at), "aria-current": at === viewer.at, click: jump },
    html("span", { class: "muted n" }, viewer.replay.frames[at].turn),
    seat === undefined ? html("span") : viewer.icon(seat),
    html("span", {}, words)));
}

function showMoves(viewer) {
  const list = byId("moves");
  const first = Math.max(0, viewer.at - TURNS_LISTED);
  const lines = viewer.replay.frames.slice(first, viewer.at + TURNS_LISTED).map((frame, offset) =>
    listLine(viewer, first + offset, frame.seat, partsOf(frame).map((part) =>
      html("span", { class: part.foul ? "bad strong" : "part" }, frame.step && viewer.icon(part.seat), viewer.deed(part)))));
  const current = fill(list, lines).children[viewer.at - first];
  list.scrollTop = current.offsetTop - (list.clientHeight - current.offsetHeight) / 2;
}

function showEvents(viewer) {
  const { frames, players } = viewer.replay;
  const events = frames.slice(0, viewer.at + 1).flatMap((frame, at) => viewer.eventsOf(frame).map((event) => [at, ...event]));
  const lines = events.slice(-TURNS_LISTED).map(([at, seat, kind, text]) =>
    listLine(viewer, at, seat, html("bdi", { class: "muted" }, `To ${players[seat].name}: `),
      html("span", { class: "lines" }, kind === "sound" ? `♪ ${text}` : text)));
  byId("scenario").hidden = !lines.length;
  fill(byId("events"), lines).scrollTop = 1e9;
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
  const message = ([fromBot, text]) =>
    html("pre", { class: fromBot ? "sent" : "heard" }, html("b", {}, fromBot ? "The bot sent" : "The referee sent"), text);
  showPanel("foul", foul, () => [
    html("h2", {}, html("span", { class: `badge kind ${foul.kind.toLowerCase()}` }, foul.kind), " ", foul.rule),
    html("p", { class: "muted small name" }, html("bdi", {}, replay.players[frame.seat].name),
      frame.turn ? `, in turn ${frame.turn}.` : ", before play.", foul.summary && ` It is a foul when a player ${foul.summary}.`),
    foul.message && html("p", { class: "lines" }, foul.message),
    foul.evidence && [html("h3", {}, "The offending message"), html("pre", { id: "evidence" }, foul.evidence)],
    foul.exchange?.length > 0 && [html("h3", {}, "The XML exchanged"), html("div", { class: "exchange" }, foul.exchange.map(message))],
    foul.case && [
      html("a", { id: "case", class: "button primary", download: foul.file, href: `data:application/xml,${encodeURIComponent(foul.case)}` },
        "Download the test case"),
      html("p", { class: "note name" }, "Try a mended bot on it: ", html("code", {}, foul.command)),
    ],
  ]);
}

function showEnding(viewer) {
  const { ending, players, frames } = viewer.replay;
  showPanel("over", ending && viewer.at === frames.length - 1, () => {
    const places = ending.places.map((place, seat) => ({ ...place, name: players[seat].name })).sort((a, b) => a.rank - b.rank);
    const winners = places.filter((place) => place.outcome === "victory").map((place) => place.name);
    const drawn = places.some((place) => place.outcome === "draw");
    const unwon = !drawn ? "Nobody wins" : places.length > 1 ? "A draw" : `${places[0].name} scores ${scoreText(places[0].score)}`;
    const verdict = winners.length ? `${winners.join(" and ")} win${winners.length > 1 ? "" : "s"}` : unwon;
    const reason = ending.reason.replace(/\bseat (\d+)\b/g, (words, seat) => (players[seat] ? `${words} (${players[seat].name})` : words));
    return [
      html("h2", {}, verdict),
      html("p", { class: "name" }, `Game over after ${ending.turns} turn${ending.turns === 1 ? "" : "s"}: ${reason}.`),
      html("table", { class: "small" }, html("tbody", {}, places.map(({ rank, name, outcome, score }) =>
        html("tr", {}, html("td", { class: "rank" }, rank), html("td", { class: "name" }, name),
          html("td", { class: `outcome ${outcome}` }, outcome === "draw" && places.length === 1 ? "finished" : outcome), html("td", { class: "n" }, scoreText(score)))))),
    ];
  });
}

function showStderr({ players }) {
  const wrote = players.filter((player) => player.stderr);
  showPanel("stderr", wrote.length, () => [
    html("h2", {}, "Stderr"),
    wrote.map((player) => [html("h3", { class: "name" }, player.name), html("pre", {}, player.stderr)]),
  ]);
}
