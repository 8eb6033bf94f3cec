// A perceptron that speaks the protocol, and shows its steps. It needs Node.js 26.
//
//     perceptron-spec check --command "node examples/pla.js"

import { createInterface } from "node:readline";

function train({ X, y, start, rate, budget, max_steps }) {
  let w = start;
  const steps = [w];
  for (let pass = 0; pass < budget; pass++) {
    const before = steps.length;
    for (let i = 0; i < y.length; i++) {
      const x = [...X[i], 1];
      const score = x.reduce((sum, value, j) => sum + value * w[j], 0);
      if (y[i] * score <= 0) {
        w = w.map((weight, j) => weight + rate * y[i] * x[j]);
        if (steps.push(w) > max_steps) return { ended: "cut", steps };
      }
    }
    if (steps.length === before) return { weights: w, converged: true, steps };
  }
  return { weights: w, converged: false, steps };
}

const send = (message) => console.log(JSON.stringify(message));
send({ protocol: 1, learners: [{ name: "pla", takes: ["start", "rate", "budget"], sweeps: true }] });
for await (const line of createInterface({ input: process.stdin })) send(train(JSON.parse(line)));
