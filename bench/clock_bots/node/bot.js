// For each line `WAY SECONDS`, spends that long in that way, and answers.
const clocks = {
  cpu: () => (process.cpuUsage().user + process.cpuUsage().system) / 1e6,
  wall: () => performance.now() / 1e3,
};
require("readline").createInterface({ input: process.stdin }).on("line", (line) => {
  const [way, seconds] = line.split(" ");
  if (way === "sleep") return setTimeout(() => console.log("done"), seconds * 1e3);
  for (const until = clocks[way]() + Number(seconds); clocks[way]() < until; );
  console.log("done");
});
