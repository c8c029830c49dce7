/** Puts into dist/ what the package needs from elsewhere in the repository: the example, the pictures and the page. */

import { cpSync, readFileSync, writeFileSync } from "node:fs";

cpSync("../../examples/live", "dist/example", { recursive: true });
cpSync("../../docs/images", "dist/images", { recursive: true });

// VS Code's page of an extension loads pictures only over HTTPS, so a release takes them from its commit.
const { GITHUB_SERVER_URL: host, GITHUB_REPOSITORY: repository, GITHUB_SHA: commit } = process.env;
const pictures = repository ? `${host}/${repository}/raw/${commit}/docs/images` : "dist/images";
writeFileSync("dist/README.md", readFileSync("README.md", "utf8").replaceAll("../../docs/images", pictures));
