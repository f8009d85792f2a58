// The server of FedQ-Hoeffding in JavaScript, visit by visit. adapter.js connects it to fedq.
const sum = (list) => list.reduce((a, b) => a + b, 0);

exports.FedQ = class {
  constructor({ agents, c, iota, mdp }) {
    const table = (value) => mdp.rewards.map((step) => step.map((row) => row.map(() => value)));
    this.H = mdp.horizon;
    this.unit = agents * this.H * (this.H + 1);
    this.scale = c * Math.sqrt(this.H ** 3 * iota);
    this.rewards = mdp.rewards;
    this.visits = table(0);
    this.q = table(this.H);
    this.plan();
  }

  plan() {
    const byCell = (value) => this.q.map((step, h) => step.map((row, s) => value(row, h, s)));
    this.policy = byCell((row) => row.indexOf(Math.max(...row)));
    this.v = byCell((row) => Math.min(this.H, Math.max(...row))); // (13)
    this.limits = byCell((_, h, s) => Math.max(1, Math.floor(this.visits[h][s][this.policy[h][s]] / this.unit))); // (4)
  }

  learn(counts) {
    this.policy.forEach((actions, h) => actions.forEach((a, s) => {
      const rows = counts.map((agent) => agent[h][s]).filter((row) => sum(row) > 0);
      const sums = rows.map((row) => sum(row.map((n, next) => (h + 1 < this.H ? n * this.v[h + 1][next] : 0))));
      const visits = sum(rows.map(sum));
      const isCase1 = this.visits[h][s][a] < 2 * this.unit;
      for (let i = 0; i < visits; ++i) { // (11) and (12)
        const t = ++this.visits[h][s][a];
        const target = this.rewards[h][s][a] + (isCase1 ? sums[i] : sum(sums) / visits) + this.scale / Math.sqrt(t);
        this.q[h][s][a] += ((this.H + 1) / (this.H + t)) * (target - this.q[h][s][a]);
      }
    }));
    this.plan();
  }
};
