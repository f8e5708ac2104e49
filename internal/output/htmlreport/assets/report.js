// The page of jfrdump report.
import { pageData } from "./data.js";
import { OverviewSection } from "./overview.js";
import { startPage } from "./page.js";
import { Recording } from "./recording.js";

const reportData = /** @type {import("./data.js").ReportData} */ (await pageData());
await startPage(document.querySelector("#overview") ? [new OverviewSection(new Recording(reportData, false))] : []);
