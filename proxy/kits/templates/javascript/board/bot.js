// A bot for any board game. Edit chooseMove.

const crypto = require("crypto");
const net = require("net");
const readline = require("readline");

/** Returns one of `moves` within `seconds`. */
function chooseMove(position, moves, seconds) {
  return moves[random(moves.length)];
}

// The rest talks to the referee: one XML element a line, each way.

const seed = crypto.createHash("sha256").update(process.env.REFEREE_BOT_SEED ?? `${Math.random()}`);
let state = seed.digest().readUInt32LE(0) || 1;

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
  return value.replace(/&\w+;/g, (entity) => ENTITIES[entity]);
}

send(`<REGISTER name="${process.env.REFEREE_TOKEN ?? "javascript-" + random(1e6)}"/>`);
readline.createInterface({ input: socket }).on("line", (line) => {
  if (line.startsWith("<START")) {
    send("<TRUE/>");
  } else if (line.startsWith("<TURN")) {
    const moves = attribute(line, "moves").split(" ");
    const move = chooseMove(attribute(line, "position"), moves, Number(attribute(line, "time")));
    send(`<MOVE text="${move.replace(/[<&"]/g, (sign) => `&#${sign.charCodeAt(0)};`)}"/>`);
  } else if (line.includes(' msg="')) {
    console.log(line); // A refusal, a foul, or the end of the match.
  }
});
