// fedq drive --algorithm fedq-hoeffding -- node adapter.js
const readline = require("readline");
const { FedQ } = require("./fedq.js");

let learner;
readline.createInterface({ input: process.stdin }).on("line", (text) => {
  const line = JSON.parse(text);
  if ("mdp" in line) {
    learner = new FedQ(line);
  } else {
    learner.learn(line.counts);
  }
  const { policy, limits, q, v } = learner;
  console.log(JSON.stringify({ policy, limits, q, v }));
});
