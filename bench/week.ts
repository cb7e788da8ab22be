/** A simulated week of CI and people on twelve boards, under three sets of rules. */
import { DAY, HOUR, MINUTE } from "../lib/base/clock.ts";
import { parseTime } from "../lib/base/time.ts";
import {
  aLease,
  anExporter,
  aPolicy,
  ModelLab,
  NOW,
  type RuleSpec,
} from "../tests/support/model.ts";

const BOARDS = 12;
const MONDAY = NOW - 9 * HOUR;

interface Job {
  readonly name: string;
  readonly client: string;
  readonly person: boolean;
  readonly arrives: number;
  /** How long the lease is asked for, and how much of that is used. */
  readonly asks: number;
  readonly uses: number;
  /** False for someone who walks away and lets the lease run out. */
  readonly releases: boolean;
}

export interface Waits {
  readonly medianMinutes: number;
  readonly p95Minutes: number;
}

export interface Week {
  readonly rules: string;
  readonly leases: number;
  readonly people: Waits;
  readonly ci: Waits;
  /** Shares of all board time until the last lease ends or the week does, whichever is later. */
  readonly leased: number;
  readonly used: number;
}

/** The same jobs under each set of rules. With one client for all, fair order is order of arrival. */
export function simulatedWeek(seed = 1): Week[] {
  const jobs = workload(seed);
  return [
    simulate("first come, first served", jobs.map((job) => ({ ...job, client: "all" })), {}),
    simulate("fair order", jobs, {}),
    simulate("fair order and idleTimeout: 15m", jobs, { idleTimeout: "15m" }),
  ];
}

/** Three pipelines send bursts around the clock. Ten people come in office hours on weekdays. */
function workload(seed: number): Job[] {
  let state = seed;
  const random = (): number => (state = state * 48271 % 2147483647) / 2147483647;
  const between = (least: number, most: number): number =>
    Math.round((least + random() * (most - least)) / MINUTE) * MINUTE;
  const jobs: Omit<Job, "name">[] = [];
  for (const client of ["ci-0", "ci-1", "ci-2"]) {
    for (let at = between(0, 4 * HOUR); at < 7 * DAY; at += between(2 * HOUR, 6 * HOUR)) {
      for (let left = 10 + Math.floor(random() * 40); left > 0; left--) {
        const uses = between(5 * MINUTE, 25 * MINUTE);
        jobs.push({
          client,
          person: false,
          arrives: MONDAY + at,
          asks: HOUR,
          uses,
          releases: true,
        });
      }
    }
  }
  for (let visit = 0; visit < 5 * 10 * 3; visit++) {
    const arrives = MONDAY + visit % 5 * DAY + between(9 * HOUR, 17 * HOUR);
    const client = `dev-${Math.floor(visit / 15)}`;
    const uses = between(10 * MINUTE, HOUR);
    jobs.push({ client, person: true, arrives, asks: 3 * HOUR, uses, releases: random() > 0.3 });
  }
  return jobs.sort((a, b) => a.arrives - b.arrives)
    .map((job, n) => ({ ...job, name: `job-${String(n).padStart(5, "0")}` }));
}

function simulate(rules: string, jobs: readonly Job[], rule: RuleSpec): Week {
  const exporters = Array.from({ length: BOARDS }, (_, n) => anExporter(`board-${n}`));
  const lab = new ModelLab({ exporters, policies: [aPolicy("", rule)] });
  const byName = new Map(jobs.map((job) => [job.name, job]));
  const coming = jobs.toReversed();
  const working = new Map<Job, number>();
  for (let now = MONDAY; now < Infinity;) {
    for (let job; (job = coming.at(-1)) && job.arrives <= now; coming.pop()) {
      lab.put(aLease(job.name, { client: job.client, created: now, length: job.asks }));
    }
    for (const [job, done] of working) {
      if (done > now) continue;
      working.delete(job);
      lab.use.set(job.name, now);
      if (job.releases) lab.edit(job.name, { release: true });
    }
    for (const step of lab.settle(now)) {
      const job = step.do === "grant" && byName.get(step.lease.metadata.name);
      if (!job) continue;
      working.set(job, now + job.uses);
      lab.use.set(job.name, Infinity);
    }
    now = Math.min(coming.at(-1)?.arrives ?? Infinity, lab.wakeAt, ...working.values());
  }

  const time = (job: Job, field: "beginTime" | "endTime"): number =>
    parseTime(lab.lease(job.name).status?.[field]) ?? NaN;
  const waits = (person: boolean): Waits => {
    const minutes = jobs.filter((job) => job.person === person)
      .map((job) => (time(job, "beginTime") - job.arrives) / MINUTE).sort((a, b) => a - b);
    const at = (share: number): number => minutes[Math.floor(minutes.length * share)] ?? NaN;
    return { medianMinutes: at(0.5), p95Minutes: at(0.95) };
  };
  const share = (of: (job: Job) => number): number =>
    jobs.reduce((sum, job) => sum + of(job), 0) / (BOARDS * Math.max(lab.now - MONDAY, 7 * DAY));
  const leased = share((job) => time(job, "endTime") - time(job, "beginTime"));
  const used = share((job) => job.uses);
  return { rules, leases: jobs.length, people: waits(true), ci: waits(false), leased, used };
}
