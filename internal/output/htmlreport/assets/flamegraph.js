// The page of jfrdump export --format flamegraph.
import { CodeSection } from "./code.js";
import { pageData } from "./data.js";
import { startPage } from "./page.js";

const codeData = /** @type {import("./data.js").CodeData} */ (await pageData());
await startPage(codeData.profiles.length > 0 ? [new CodeSection(codeData)] : []);
