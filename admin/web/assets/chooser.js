"use strict";
// Offers a person the choices that the server listed. It knows no rules: a move is its clicks.

const MOVES_LISTED = 200;
const MOVES_WITHOUT_SEARCH = 6;
const DIRECTION_KEYS = { w: "up", a: "left", s: "down", d: "right" };

const capitalised = (words) => words.charAt(0).toUpperCase() + words.slice(1);
// People leave the signs for a capture, a check and a promotion out of a move's short name.
const unsigned = (notation) => notation.replace(/(?<=[A-Za-z\d])x(?=[a-z]\d)|[+#=]/g, "").replaceAll("0-0-0", "O-O-O").replaceAll("0-0", "O-O");

// Those that `typed` names exactly, or else those whose names or words hold each word of it.
function searchMoves(moves, typed) {
  const short = unsigned(typed.trim()).replace(/[ ,]+/g, ",");
  const named = moves.filter(({ label, notation }) => label === typed.trim() || (notation && `${unsigned(notation)},`.startsWith(`${short},`)));
  if (named.length) return named;
  const words = typed.toLowerCase().split(/\s+/);
  return moves.filter(({ label, words: said, notation = "" }) =>
    words.every((word) => `${label} ${said} ${notation} ${unsigned(notation)}`.toLowerCase().includes(word)));
}

class Chooser {
  #prompt = null;
  #picked = [];
  #drawn = null; // What the panel shows. Drawing it again would lose the focus and any text typed.
  #byKeyboard = false;

  // `send` takes a prompt's id, the indexes of a section and a choice, and any text typed.
  constructor(viewer, send) {
    this.viewer = viewer;
    this.send = send;
    addEventListener("pointerdown", () => (this.#byKeyboard = false), true);
    addEventListener("keydown", (event) => {
      this.#byKeyboard = true;
      if (event.repeat && event.key === "Enter") event.preventDefault(); // It would answer the next question too.
    }, true);
    addEventListener("keydown", (event) => this.#press(event));
  }

  get isAsking() { return Boolean(this.#prompt); }
  get #isOpen() { return this.isAsking && this.viewer.at === this.viewer.last; }

  offer(prompt) {
    if (prompt?.id === this.#prompt?.id) return;
    this.#prompt = prompt;
    prompt?.sections.forEach(({ choices }, section) =>
      choices.forEach((choice, index) => (choice.address = { prompt: prompt.id, section, choice: index })));
    this.#narrow([]);
  }

  // Choices are for the present, so they are put away while the person looks back.
  draw() {
    const { viewer } = this;
    const open = this.#isOpen;
    const drawing = open && `${this.#prompt.id} ${JSON.stringify(this.#picked)}`;
    viewer.preview = viewer.picking = viewer.picture.offers = null;
    if (drawing !== this.#drawn) {
      showPanel("choices", open, () => [
        html("h2", {}, "Your turn"),
        this.#prompt.sections.map(({ title, choices }) => [html("h3", {}, title), this.#section(choices)]),
      ]);
      if (!open) fill(byId("choices"));
      fill(byId("next-step"), open && this.#nextStep());
      this.#drawn = drawing;
    }
    if (!open) return;
    const next = this.#fitting(this.#picked).map((move) => move.clicks[this.#picked.length]);
    viewer.picking = { picked: this.#picked, open: new Set(next.filter(Boolean)), pick: (cell) => this.#pick(cell) };
    viewer.preview = this.#begun();
    viewer.picture.offers = new Map(this.#choices().filter((choice) => choice.onCard).map((choice) =>
      [choice.onCard, { label: choice.label, take: this.#onClick(choice) }]));
  }

  // Redrawing takes the focus away. Someone who plays by keyboard gets it back, on `control` or the choices.
  keepFocus(control = this.#firstControl()) {
    const lost = document.activeElement === document.body || !document.activeElement.checkVisibility();
    if (this.#byKeyboard && lost) control?.focus();
  }

  #firstControl() {
    if (!this.#isOpen) return byId("present");
    const cell = this.#picked.length > 0 && byId("stage").querySelector(".cell.open");
    return cell || byId("choices").querySelector("input, button") || byId("stage").querySelector("button");
  }

  #press(event) {
    if (event.repeat || event.altKey || event.ctrlKey || event.metaKey) return;
    if (event.key === "Escape") return this.#narrow([]);
    if (event.target.matches?.("input:not([type=range]), select")) return;
    if (event.key === "/") {
      event.preventDefault();
      this.#firstControl()?.focus();
    }
    const move = this.#isOpen && this.#directions().find((choice) => choice.label === DIRECTION_KEYS[event.key.toLowerCase()]);
    if (move) this.#take(move);
  }

  #choices() {
    return this.#prompt.sections.flatMap((section) => section.choices);
  }

  #directions() {
    return this.#fitting([]).filter((move) => Object.values(DIRECTION_KEYS).includes(move.label));
  }

  #fitting(cells) {
    return this.#choices().filter((move) => move.clicks && cells.every((cell, at) => move.clicks[at] === cell));
  }

  // The part of a move that has been picked, while a further step is due.
  #begun() {
    const picked = this.#picked;
    if (picked.length < 2) return null;
    return { arrows: arrowsOf(this.#fitting(picked)[0]).filter((cells) => cells.every((cell) => picked.includes(cell))) };
  }

  #nextStep() {
    const step = this.#picked.length;
    const moves = this.#fitting(this.#picked);
    const going = moves.filter((move) => move.clicks.length > step);
    if (!step && this.#directions().length) return "Press W, A, S or D, or choose a move from the list.";
    if (!going.length) return step ? "Choose from the list how the move ends." : moves.length > 0 && "Choose a move from the list.";
    const asked = new Set(going.map((move) => move.prompts?.[step] ?? (step ? "Pick the next marked cell" : "Pick a marked cell")));
    const ways = [...asked, ...(going.length < moves.length ? ["choose from the list"] : [])];
    return `${ways.map((way, at) => (at ? way[0].toLowerCase() + way.slice(1) : way)).join(", or ")}.`;
  }

  #pick(cell) {
    const again = this.#picked.length === 1 && this.#picked[0] === cell;
    const cells = [[...this.#picked, cell], again ? [] : [cell], []].find((path) => this.#fitting(path).length);
    const fitting = this.#fitting(cells);
    const complete = cells.length > 0 && fitting.every((move) => move.clicks.length === cells.length);
    if (complete && fitting.length === 1) return this.#take(fitting[0]);
    this.#narrow(cells);
    if (complete) byId("choices").scrollIntoView({ block: "nearest" });
  }

  #narrow(cells) {
    this.#picked = cells;
    this.draw();
    this.viewer.drawStage();
    if (this.#isOpen) this.keepFocus();
  }

  #take(choice) {
    this.offer(null);
    this.send({ ...choice.address, text: choice.box?.text ?? "" });
  }

  // The second click of a double click would answer the next question too.
  #onClick(choice) {
    return (event) => event.detail < 2 && this.#take(choice);
  }

  #section(choices) {
    const [{ box, clicks, onCard }] = choices;
    if (box) return this.#textBox(choices[0]);
    if (clicks) return this.#moveList(choices);
    return !onCard && html("div", { class: "offers compact" }, choices.map((choice) =>
      html("button", { class: choice.cards.length ? undefined : "primary", "data-choice": choice.label, click: this.#onClick(choice) },
        choice.label, choice.cards.length > 0 && drawGroups(choice.cards))));
  }

  #textBox(choice) {
    const { box } = choice;
    const input = html("input", { type: "text", value: box.text, placeholder: box.example && `Such as ${box.example}`,
      "aria-label": "Your move", autocomplete: "off", spellcheck: "false", input: () => (box.text = input.value),
      keydown: (event) => event.key === "Enter" && !event.repeat && this.#take(choice) });
    queueMicrotask(() => input.focus({ preventScroll: true }));
    return [input, box.problem && html("p", { class: "bad small lines", role: "alert" }, box.problem),
      html("button", { class: "primary", "data-choice": choice.label, click: this.#onClick(choice) }, choice.label)];
  }

  #moveList(choices) {
    const fitting = new Set(this.#fitting(this.#picked));
    const complete = (move) => move.clicks.length === this.#picked.length;
    const moves = choices.filter((move) => fitting.has(move)).sort((a, b) => complete(b) - complete(a));
    const worded = Map.groupBy(moves, (move) => move.words);
    const list = html("div", { class: "offers moves" });
    const remark = html("p", { class: "muted small lines", role: "status" });
    const search = html("input", { type: "search", placeholder: `Search ${moves.length} moves`, "aria-label": "Search the legal moves" });
    search.oninput = () => {
      const found = searchMoves(moves, search.value);
      fill(list, found.slice(0, MOVES_LISTED).map((move) => this.#moveButton(move, worded.get(move.words).length > 1)));
      fill(remark, !found.length && `No legal move matches “${search.value.trim()}”. Try a piece's name or a cell.`,
        found.length === 1 && search.value && "Enter plays it.",
        found.length > MOVES_LISTED && `And ${found.length - MOVES_LISTED} more.`);
    };
    search.onkeydown = (event) => {
      if (event.key !== "Enter" || event.repeat || !search.value.trim()) return;
      event.preventDefault(); // The key would go on to press what gets the focus.
      const found = searchMoves(moves, search.value);
      if (found.length === 1) this.#take(found[0]);
      else list.firstChild?.focus();
    };
    search.oninput();
    return [moves.length > MOVES_WITHOUT_SEARCH && search, list, remark,
      this.#picked.length > 0 && html("button", { class: "cancel", click: () => this.#narrow([]) }, "Pick again (Esc)")];
  }

  // A move whose words are also another's shows its own text too.
  #moveButton(move, sharesWords) {
    const preview = (shown) => () => {
      if (!this.#isOpen) return;
      this.viewer.preview = shown ? move : this.#begun();
      this.viewer.drawStage();
    };
    const attributes = {
      title: move.label, "data-choice": move.label, click: this.#onClick(move),
      mouseenter: preview(true), focus: preview(true), mouseleave: preview(false),
    };
    const name = sharesWords ? move.label : move.notation;
    return html("button", attributes, capitalised(move.words) || move.label, move.words && name && html("code", {}, name));
  }
}
