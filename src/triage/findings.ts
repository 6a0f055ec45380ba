import { placeOf } from "../thread/line.js";
import { excerpt } from "../thread/safe-text.js";
import type { Evidence, Finding } from "./analysis.js";
import type { Clue } from "./clue.js";
import type { Case } from "./ranking.js";
import type { Verdict } from "./verdict.js";

const MOST_LINES = 3;
const LONGEST_LINE = 200;

/** One clue for each distinct message: a log repeats its lines with other numbers. */
export function distinctClues(clues: Case): Clue[] {
  if (clues.length === 1) return [...clues];
  const byShape = new Map<string, Clue>();
  for (const clue of clues) {
    if (byShape.size === MOST_LINES) break;
    const shape = clue.line.text.slice(0, LONGEST_LINE).replace(/[\d\s]+/g, "");
    if (!byShape.has(shape)) byShape.set(shape, clue);
  }
  return [...byShape.values()];
}

function evidenceOf({ line, focus, ruleId }: Clue): Evidence {
  return Object.assign(placeOf(line), { text: excerpt(line.text, LONGEST_LINE, focus), signature: ruleId });
}

function findingOf(clues: Case): Finding {
  const [{ classId, confidence }] = clues;
  return { class: classId, confidence, evidence: distinctClues(clues).map(evidenceOf) };
}

/** "Some GPU error" says nothing beside a class that has a name. */
export function findingsOf({ cases, classId }: Verdict): Finding[] {
  return cases.filter(([clue]) => clue.classId !== "unknown" || classId === "unknown").map(findingOf);
}
