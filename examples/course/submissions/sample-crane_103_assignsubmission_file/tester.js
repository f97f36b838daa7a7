// An admin that checks the draw, and believes whatever is played after it.
const lines = require("fs").readFileSync(0, "utf8").trim().split("\n");
const draws = lines.filter((line) => line.startsWith("<TURN-GET"));
const [, tag, returned, squadrons] = lines.at(-1).match(/^<(RET|END)>(<[^>]*>)(.*)<\/\1>/) ?? [];
const number = draws[0]?.match(/no="(.*?)"/)?.[1];

if (draws.length !== 1) console.log('<TIMING msg="a turn has one draw"/>');
else if (number < 1) console.log('<CONTRACT msg="too few cards"/>');
else {
  console.log(tag === "END" ? "<TRUE/>" : "<FALSE/>", returned, squadrons);
  console.log(number ? `<STACK NO="${number}"/>` : "<DECK/>", "<ATTACKS/>");
}
