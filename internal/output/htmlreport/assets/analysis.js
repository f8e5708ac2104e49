// The page of jfrdump analyze: a report with flame graphs.
import { CodeSection } from "./code.js";
import { pageData } from "./data.js";
import { OverviewSection } from "./overview.js";
import { startPage } from "./page.js";
import { Recording } from "./recording.js";
import { Selection } from "./selection.js";

/** @param {import("./data.js").ReportData & {code: import("./data.js").CodeData}} data */
function sectionsOf(data) {
  const { code } = data;
  const recording = new Recording(data, code.profiles.some((profile) => profile.name === "alloc"));
  const selection = code.profiles.length > 0 ? new Selection(recording, code) : undefined;
  return [
    ...(document.querySelector("#overview") ? [new OverviewSection(recording)] : []),
    ...(selection ? [new CodeSection(code, selection)] : []),
  ];
}

await startPage(sectionsOf(/** @type {Parameters<typeof sectionsOf>[0]} */ (await pageData())));
