// Prints the Khronos validator's errors and warnings for each file that is named, as JSON.
const fs = require("fs");
const path = require("path");
const validator = require("gltf-validator");

async function problems(file) {
  const read = (name) => new Uint8Array(fs.readFileSync(name));
  const report = await validator.validateBytes(read(file), {
    externalResourceFunction: async (uri) =>
      read(path.join(path.dirname(file), decodeURIComponent(uri))),
  });
  const serious = report.issues.messages.filter((issue) => issue.severity <= 1);
  return serious.map((issue) => `${path.basename(file)} ${issue.pointer}: ${issue.message}`);
}

Promise.all(process.argv.slice(2).map(problems)).then((lists) =>
  console.log(JSON.stringify(lists.flat())),
);
