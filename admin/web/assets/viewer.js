"use strict";
// Shows a replay one frame at a time, with its controls. The replay may grow meanwhile.

const SCORED_PAUSE = 3; // Play rests on a scored table for as long as on this many turns.

class Viewer {
  at = 0;
  view = 0; // An index into replay.viewers.
  flipped = false;
  picking = null; // While a person is choosing cells: see drawBoard.
  preview = null; // A move to mark in place of the last one.
  onShow = () => {};
  #timer = null;
  #audible = true;

  constructor(replay) {
    this.replay = replay;
    showBriefing(replay);
    const foulAfter = (at) => replay.frames.findIndex((frame, index) => index > at && frame.foul);
    const actions = {
      first: () => this.jump(0),
      back: () => this.jump(this.at - 1),
      play: () => this.play(this.#timer === null),
      forward: () => this.jump(this.at + 1),
      last: () => this.jump(this.last),
      flip: () => this.flip(),
      "to-foul": () => {
        this.jump([foulAfter(this.at), foulAfter(-1), this.at].find((at) => at >= 0));
        this.#revealFoul();
      },
      sound: () => this.#toggleSound(),
    };
    for (const [id, action] of Object.entries(actions)) byId(id).onclick = action;
    this.#listenTo({
      Home: actions.first, ArrowLeft: actions.back, " ": actions.play, ArrowRight: actions.forward,
      End: actions.last, r: actions.flip, f: actions["to-foul"],
      PageUp: () => this.jump(this.at - 10), PageDown: () => this.jump(this.at + 10),
    });
    addEventListener("resize", () => this.picture && this.drawStage());
    placePanels();
    NARROW.addEventListener("change", placePanels);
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
    const parts = frame.step.map((part) => this.#marked(part));
    return { marks: Object.assign({}, ...parts.map((part) => part.marks)), arrows: parts.flatMap((part) => part.arrows ?? []) };
  }

  // A seat fouls at most once, so its number names the frame.
  linkTo(at) {
    const { foul, seat, turn, then } = this.replay.frames[at];
    const frame = foul ? `foul=${seat}` : `turn=${turn}${then ? `&then=${then}` : ""}`;
    return `#${frame}${this.viewer === null ? "" : `&seat=${this.viewer}`}${this.flipped ? "&flip" : ""}`;
  }

  // Goes where a link from `linkTo` points. Version 1.0 wrote `resumed` for the frame after a foul.
  follow(hash) {
    const asked = new URLSearchParams(hash.slice(1));
    const { frames, viewers } = this.replay;
    countBetweenTurns(frames);
    const [turn, then] = ["turn", "then"].map((name) => Number(asked.get(name)) || 0);
    this.view = byId("viewer").selectedIndex = Math.max(0, viewers.findIndex((seat) => String(seat) === asked.get("seat")));
    this.flipped = asked.has("flip");
    const isAsked = (frame) => {
      if (asked.has("foul")) return frame.foul && ["", String(frame.seat)].includes(asked.get("foul"));
      if (frame.turn !== turn) return frame.turn > turn;
      return asked.has("resumed") ? frame.then && frame.seat === undefined : frame.then >= then;
    };
    const at = frames.findIndex(isAsked);
    this.jump(at < 0 ? this.last : at);
    this.#revealFoul();
  }

  #revealFoul() {
    if (this.frame.foul) byId("foul").querySelector("h2 + p").scrollIntoView({ block: "nearest" });
  }

  #counter() {
    const { frames, unit } = this.replay;
    const { turn, then } = this.frame;
    if (then && !turn) return `Before ${unit} 1`;
    return `${then ? `After ${unit}` : sentenceCase(unit)} ${turn} of ${frames.at(-1).turn}`;
  }

  jump(at) {
    this.play(false);
    this.show(at);
  }

  flip() {
    this.flipped = !this.flipped;
    this.show(this.at);
  }

  play(wanted) {
    clearTimeout(this.#timer);
    this.#timer = null;
    byId("play").setAttribute("aria-pressed", wanted);
    if (!wanted) return;
    this.show(this.at === this.last ? 0 : this.at + 1);
    if (this.at === this.last || this.frame.foul) this.play(false);
    else this.#timer = setTimeout(() => this.play(true), Number(byId("speed").value) * (this.frame.scored ? SCORED_PAUSE : 1));
  }

  show(at) {
    const from = this.at;
    this.at = Math.max(0, Math.min(at, this.last));
    const { replay, frame } = this;
    countBetweenTurns(replay.frames);
    this.picture = pictureOf(replay, frame, this.view);
    const sides = 1 + Math.max(...replay.players.map((player) => player.side));
    this.sides = Array.from({ length: Math.max(sides, this.picture.sides.length) }, (_, side) => this.picture.sides[side] ?? "");
    Object.assign(byId("scrub"), { max: this.last, value: this.at });
    Object.assign(byId("turn"), { href: this.linkTo(this.at), textContent: this.#counter() });
    byId("scrub").setAttribute("aria-valuetext", this.#counter());
    byId("flip").setAttribute("aria-pressed", this.flipped);
    // Not `disabled`, which would take the keyboard's focus from the button that was just pressed.
    for (const id of ["first", "back"]) byId(id).setAttribute("aria-disabled", this.at === 0);
    for (const id of ["last", "forward"]) byId(id).setAttribute("aria-disabled", this.at === this.last);
    byId("to-foul").hidden = !replay.frames.some((each) => each.foul);
    byId("flip").hidden = !this.picture.cells.length || this.picture.upright;
    document.querySelector(".screen").classList.toggle("fixed", !this.picture.rows.length);
    fill(byId("caption"), this.picture.caption);
    fill(byId("said"), partsOf(frame).map((part) => html("span", { class: "part" },
      part.seat !== undefined && [html("bdi", { class: "strong" }, replay.players[part.seat].name), " "],
      html("span", { class: part.foul && "bad" }, this.deed(part)), " ",
      part.words && !this.isSecret(part) && html("code", { class: "muted" }, part.move))));
    for (const panel of [showFoul, showEnding, showPlayers, showEvents, showOutput, showMoves, showLegend]) panel(this);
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
    fitCards(byId("stage"));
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
      const owned = event.target.matches?.(`select, textarea, input:not(#scrub)${event.key === " " ? ", button, summary" : ""}`)
        || (event.key.length > 1 && event.target.matches?.("pre, .exchange")); // They scroll.
      if (!action || owned || event.altKey || event.ctrlKey || event.metaKey) return;
      event.preventDefault();
      action();
    });
    // After a click with the mouse, Space should play rather than press that button again.
    document.querySelector(".transport").addEventListener("click", (event) => event.detail && event.target.closest("button")?.blur());
    for (const menu of ["viewer", "speed"].map(byId)) {
      let typing = false;
      menu.addEventListener("keydown", () => (typing = true));
      menu.addEventListener("pointerdown", () => (typing = false));
      menu.addEventListener("change", () => typing || menu.blur());
    }
  }
}
