"use strict";
// Shows a replay one frame at a time, with its controls. The replay may grow meanwhile.

const SMALLEST_CARDS = 70; // Per cent.

class Viewer {
  at = 0;
  view = 0; // An index into replay.viewers.
  flipped = false;
  picking = null; // While a person is choosing cells: see drawBoard.
  preview = null; // A move to mark in place of the last one.
  onShow = () => {};
  #timer = null;
  #audible = true;
  #zoom = 100;

  constructor(replay) {
    this.replay = replay;
    const foulAfter = (at) => replay.frames.findIndex((frame, index) => index > at && frame.foul);
    const actions = {
      first: () => this.jump(0),
      back: () => this.jump(this.at - 1),
      play: () => this.play(this.#timer === null),
      forward: () => this.jump(this.at + 1),
      last: () => this.jump(this.last),
      flip: () => this.flip(),
      "to-foul": () => this.jump([foulAfter(this.at), foulAfter(-1), this.at].find((at) => at >= 0)),
      sound: () => this.#toggleSound(),
    };
    for (const [id, action] of Object.entries(actions)) byId(id).onclick = action;
    this.#listenTo({
      Home: actions.first, ArrowLeft: actions.back, " ": actions.play, ArrowRight: actions.forward,
      End: actions.last, r: actions.flip, f: actions["to-foul"],
      PageUp: () => this.jump(this.at - 10), PageDown: () => this.jump(this.at + 10),
    });
    addEventListener("resize", () => {
      byId("stage").style.zoom = `${(this.#zoom = 100)}%`;
      this.drawStage();
    });
    byId("scrub").oninput = (event) => this.jump(Number(event.target.value));
    byId("sound").hidden = !Object.keys(replay.sounds ?? {}).length;
    byId("viewer").hidden = replay.viewers.length < 2;
    fill(byId("viewer"), replay.viewers.map((seat) => html("option", {}, seat === null ? "Seen by all" : `Seen by ${replay.players[seat].name}`)));
    byId("viewer").onchange = (event) => {
      this.view = event.target.selectedIndex;
      this.show(this.at);
    };
  }

  get last() { return this.replay.frames.length - 1; }
  get frame() { return this.replay.frames[this.at]; }
  get viewer() { return this.replay.viewers[this.view]; }

  sees(seat) { return this.viewer === null || this.viewer === seat; }
  isSecret(frame) { return this.replay.secretMoves && !this.sees(frame.seat); }
  eventsOf(frame) { return (frame.events ?? []).filter(([seat]) => this.sees(seat)); }
  icon(seat) { return drawIcon({ glyph: "", side: this.replay.players[seat].side }, this.sides); }

  // What one seat did, as far as the viewer was told. `part` is a frame, or a move of its step.
  deed(part) { return (this.isSecret(part) && part.told?.[this.viewer]) || deedOf(part, this.isSecret(part)); }

  // The cells to mark for a frame: those of its move, or of all the moves of a simultaneous step.
  #marked(frame) {
    if (!frame.step) return this.isSecret(frame) ? {} : frame;
    return { marks: Object.assign({}, ...frame.step.map((part) => this.#marked(part).marks)) };
  }

  linkTo(at) {
    const { foul, seat, turn, step } = this.replay.frames[at];
    const view = this.viewer === null ? "" : `&seat=${this.viewer}`;
    return foul ? `#foul=${seat}${view}` : `#turn=${turn}${at > 0 && seat === undefined && !step ? "&resumed" : ""}${view}`;
  }

  // Goes where a link from `linkTo` points.
  follow(hash) {
    const asked = new URLSearchParams(hash.slice(1));
    const { frames, viewers } = this.replay;
    const turn = Number(asked.get("turn")) || 0;
    this.view = byId("viewer").selectedIndex = Math.max(0, viewers.findIndex((seat) => String(seat) === asked.get("seat")));
    const resumed = asked.has("resumed") ? frames.findLastIndex((frame) => frame.turn === turn && frame.seat === undefined && !frame.step) : 0;
    const at = asked.has("foul")
      ? frames.findIndex((frame) => frame.foul && ["", String(frame.seat)].includes(asked.get("foul")))
      : frames.findIndex((frame, index) => index >= resumed && frame.turn >= turn);
    this.jump(at < 0 ? this.last : at);
  }

  jump(at) {
    this.play(false);
    this.show(at);
  }

  flip() {
    this.flipped = !this.flipped;
    this.drawStage();
  }

  play(wanted) {
    clearTimeout(this.#timer);
    this.#timer = null;
    byId("play").setAttribute("aria-pressed", wanted);
    if (!wanted) return;
    this.show(this.at === this.last ? 0 : this.at + 1);
    if (this.at === this.last || this.frame.foul) this.play(false);
    else this.#timer = setTimeout(() => this.play(true), Number(byId("speed").value));
  }

  show(at) {
    const from = this.at;
    this.at = Math.max(0, Math.min(at, this.last));
    const { replay, frame } = this;
    this.picture = pictureOf(replay, frame, this.view);
    const sides = 1 + Math.max(...replay.players.map((player) => player.side));
    this.sides = Array.from({ length: Math.max(sides, this.picture.sides.length) }, (_, side) => this.picture.sides[side] ?? "");
    Object.assign(byId("scrub"), { max: this.last, value: this.at });
    Object.assign(byId("turn"), { href: this.linkTo(this.at), textContent: `Turn ${frame.turn} of ${replay.frames.at(-1).turn}` });
    byId("first").disabled = byId("back").disabled = this.at === 0;
    byId("last").disabled = byId("forward").disabled = this.at === this.last;
    byId("to-foul").hidden = !replay.frames.some((each) => each.foul);
    byId("flip").hidden = !this.picture.cells.length || this.picture.upright;
    document.querySelector(".screen").classList.toggle("fixed", !this.picture.rows.length);
    byId("stage").classList.toggle("crowded", this.picture.rows.length > 0 && !this.picture.cells.length && replay.players.length > 3);
    fill(byId("caption"), this.picture.caption);
    fill(byId("said"), partsOf(frame).map((part) => html("span", { class: "part" },
      part.seat !== undefined && [html("bdi", { class: "strong" }, replay.players[part.seat].name), " "],
      html("span", { class: part.foul && "bad" }, this.deed(part)), " ",
      part.words && !this.isSecret(part) && html("code", { class: "muted" }, part.move))));
    for (const panel of [showFoul, showEnding, showPlayers, showEvents, showMoves, showLegend]) panel(this);
    this.onShow();
    this.drawStage();
    if (this.at === from + 1) this.sound(frame);
  }

  drawStage() {
    const { replay, frame, picture } = this;
    const move = this.preview ?? (this.picking?.picked.length ? {} : this.#marked(frame));
    const earlier = () => pictureOf(replay, replay.frames[Math.max(0, this.at - 1)], this.view);
    const heading = (seat) => [this.icon(seat), html("bdi", {}, replay.players[seat]?.name)];
    fill(byId("stage"),
      picture.text !== undefined && html("pre", {}, picture.text),
      picture.cells.length > 0 && drawBoard(picture, this.sides, move, this.flipped, this.picking),
      picture.rows.length > 0 && drawCards(picture, earlier(), frame.seat, heading, replay.person));
    if (picture.rows.length && replay.person === undefined) this.#fitCards();
  }

  // Shrinks the cards until every seat is on a wide screen. They do not grow back, which would jitter.
  #fitCards() {
    const stage = byId("stage");
    const overflows = () => stage.getBoundingClientRect().bottom + scrollY > innerHeight - 20;
    while (innerWidth > 900 && this.#zoom > SMALLEST_CARDS && overflows()) stage.style.zoom = `${(this.#zoom -= 5)}%`;
  }

  sound(frame) {
    const sounds = this.replay.sounds ?? {};
    const names = this.eventsOf(frame).filter(([, kind]) => kind === "sound").map((event) => event[2]);
    for (const name of new Set(names)) {
      // A browser refuses sound until the page has been touched.
      if (this.#audible && Object.hasOwn(sounds, name)) new Audio(sounds[name]).play().catch(() => {});
    }
  }

  #toggleSound() {
    this.#audible = !this.#audible;
    fill(byId("sound"), this.#audible ? "Sound on" : "Sound off").setAttribute("aria-pressed", this.#audible);
  }

  #listenTo(keys) {
    addEventListener("keydown", (event) => {
      const action = keys[event.key] ?? keys[event.key.toLowerCase()];
      const owned = event.target.matches?.(event.key === " " ? "button, summary, select, [type=search], [type=text]" : "select, [type=search], [type=text]");
      if (!action || owned || event.altKey || event.ctrlKey || event.metaKey) return;
      event.preventDefault();
      action();
    });
    // After a click with the mouse, Space should play rather than press that button again.
    document.querySelector(".transport").addEventListener("click", (event) => event.detail && event.target.closest("button")?.blur());
    for (const id of ["viewer", "speed"]) byId(id).addEventListener("change", (event) => event.target.blur());
  }
}
