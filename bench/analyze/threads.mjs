// Builds threads of about 10 KB from the fixtures. Each holds several failures and tools' logs, so more than a real one.
import { readdirSync, readFileSync } from "node:fs";

const FIXTURES = new URL("../../fixtures/", import.meta.url);
const TYPICAL_SIZE = 10_000;

export function readJsonl(file) {
  return readFileSync(file, "utf8")
    .split("\n")
    .filter((line) => line.trim())
    .map((line) => JSON.parse(line));
}

function fixtures(folder, wanted) {
  const directory = new URL(`${folder}/`, FIXTURES);
  return readdirSync(directory, { recursive: true })
    .filter((name) => wanted.test(name))
    .sort()
    .map((name) => new URL(name, directory));
}

/** The same numbers on every run. */
function randomFrom(seed) {
  let state = seed;
  return (below) => {
    state = (Math.imul(state, 1103515245) + 12345) >>> 0;
    return (state >>> 8) % below;
  };
}

export function toolOutputs() {
  return fixtures("logs", /\.(?:txt|log)$/).map((file) => readFileSync(file, "utf8"));
}

export function builtThreads(count) {
  const reports = fixtures("labelled", /\.jsonl$/).flatMap(readJsonl);
  const logs = toolOutputs();
  const random = randomFrom(1);
  const post = (login, body) => ({
    author: { login },
    authorAssociation: login === "maintainer" ? "MEMBER" : "NONE",
    body,
  });
  return Array.from({ length: count }, (_, number) => {
    const { title, body } = reports[number % reports.length];
    const comments = [];
    for (let left = random(2 * TYPICAL_SIZE) - (body?.length ?? 0); left > 0; left -= comments.at(-1).body.length) {
      const words = reports[random(reports.length)].body || "Thanks.";
      const log = `Here it is:\n\`\`\`\n${logs[random(logs.length)].slice(0, left)}\n\`\`\``;
      comments.push(
        [post("maintainer", words), post("reporter", words), post("reporter", log), post("reporter", log)][random(4)],
      );
    }
    // Through JSON, as a file's threads come. Otherwise all would share the fixtures' few strings, and the CPU's cache.
    return JSON.parse(JSON.stringify({ title, ...post("reporter", body), comments }));
  });
}
