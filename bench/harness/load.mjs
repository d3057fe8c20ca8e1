export const callersOf = (server, { callers, callerOf }) => Array.from({ length: callers }, () => callerOf(server));

/** Each caller sends its next request when it has a reply, for `seconds` and for at least `requests` in all. */
export async function load(server, callers, { seconds = 0, requests = 0 }) {
  const [latencies, firstTokens] = [[], []];
  const [cpuBefore, databaseCpuBefore] = [server.cpuMs(), server.databaseCpuMs?.()];
  const start = performance.now();
  let sent = 0;

  async function keepCalling(call) {
    while (sent < requests || performance.now() - start < seconds * 1000) {
      sent++;
      const sentAt = performance.now();
      let firstTextAt;
      await call(() => {
        firstTextAt ??= performance.now();
      });
      latencies.push(performance.now() - sentAt);
      if (firstTextAt) firstTokens.push(firstTextAt - sentAt);
    }
  }

  await Promise.all(callers.map(keepCalling));
  return {
    perSecond: sent / ((performance.now() - start) / 1000),
    cpuMs: (server.cpuMs() - cpuBefore) / sent,
    databaseCpuMs: server.databaseCpuMs && (server.databaseCpuMs() - databaseCpuBefore) / sent,
    latencies,
    firstTokens,
  };
}

const warmUpTurns = 8;

/**
 * By count and not by time, since the engine optimises a function once it has run often enough. The servers take turns,
 * since it drops that work in one that has idled for a minute or two.
 */
export async function warmUp(callersByServer, workload) {
  const requests = (workload.warmUpRequests ?? 8000) / warmUpTurns;
  for (let turn = 0; turn < warmUpTurns; turn++)
    for (const [server, callers] of callersByServer) await load(server, callers, { requests });
}

/** Measures each name once a round, starting one further on each time. Gives `{name: {figure: a value a round}}`. */
export async function inRounds(names, rounds, measure) {
  const results = Object.fromEntries(names.map((name) => [name, {}]));
  for (let round = 0; round < rounds; round++) {
    for (let turn = 0; turn < names.length; turn++) {
      const name = names[(round + turn) % names.length];
      for (const [figure, value] of Object.entries(await measure(name))) {
        if (value !== undefined) results[name][figure] = [...(results[name][figure] ?? []), value];
      }
    }
  }
  return results;
}
