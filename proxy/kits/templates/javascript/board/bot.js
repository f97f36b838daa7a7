// A bot for any board game. Edit chooseMove.

const crypto = require("crypto");
const net = require("net");
const readline = require("readline");

/** Returns one of `moves` within `seconds`. `turn` is { seat, seats, last, options, observation }. */
function chooseMove(position, moves, seconds, turn) {
  if (!moves.length) throw new Error("This game lists no moves: make chooseMove write its own.");
  return moves[random(moves.length)];
}

// The rest talks to the referee: one XML element a line, each way.

let state; // Of `random`.

/** A whole number below `limit`. Unlike Math.random, it follows the match's seed. */
function random(limit) {
  state ^= state << 13;
  state ^= state >>> 17;
  state ^= state << 5;
  return (state >>> 0) % limit;
}

if (!process.env.REFEREE_PORT) {
  console.error("Start this bot with `referee play`, and keep bot.yml beside it.");
  process.exit(1);
}
const socket = net.connect(process.env.REFEREE_PORT, process.env.REFEREE_HOST ?? "127.0.0.1");
socket.setNoDelay(true);
const send = (message) => socket.write(message + "\n");

const ENTITIES = { "&lt;": "<", "&gt;": ">", "&quot;": '"', "&apos;": "'", "&amp;": "&" };

function attribute(line, name) {
  const value = line.match(` ${name}="([^"]*)"`)?.[1] ?? "";
  const plain = (entity, code) => (code ? String.fromCodePoint(code) : ENTITIES[entity]);
  return value.replace(/&(?:#(\d+)|\w+);/g, plain);
}

const words = (text) => text.split(" ").filter(Boolean);
let start; // The START message.

function readTurn(line) {
  const option = (tag) => [attribute(tag, "name"), attribute(tag, "value")];
  return {
    seat: Number(attribute(start, "seat")),
    seats: Number(attribute(start, "seats")),
    last: JSON.parse(attribute(line, "last-json") || "null") ?? words(attribute(line, "last")),
    options: Object.fromEntries((start.match(/<OPTION [^>]*>/g) ?? []).map(option)),
    observation: JSON.parse(attribute(line, "observation") || "null"),
  };
}

/** Begins a match. A contest may reuse this process, so clear here what you keep of a match. */
function register(seed) {
  state = crypto.createHash("sha256").update(seed).digest().readUInt32LE(0) || 1;
  const name = process.env.REFEREE_TOKEN ?? "javascript-" + random(1e6);
  send(`<REGISTER name="${name}" reuse="true"/>`);
}

register(process.env.REFEREE_BOT_SEED ?? `${Math.random()}`);
readline.createInterface({ input: socket }).on("line", (line) => {
  if (line.startsWith("<START")) {
    start = line;
    send("<TRUE/>");
  } else if (line.startsWith("<TURN")) {
    const moves = words(attribute(line, "moves"));
    const seconds = Number(attribute(line, "time"));
    const move = chooseMove(attribute(line, "position"), moves, seconds, readTurn(line));
    send(`<MOVE text="${move.replace(/[<&"\n]/g, (sign) => `&#${sign.charCodeAt(0)};`)}"/>`);
  } else if (line.startsWith("<AGAIN")) {
    register(attribute(line, "seed"));
  } else if (line.includes(' msg="')) {
    console.log(line); // A refusal, a foul, or the end of the match.
  }
});
