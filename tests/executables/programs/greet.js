#!/usr/bin/env node
function greet(person) {
  return person.name.trim();
}
const word = process.argv[2];
if (word === "--nobody") greet({});
if (word === "--file") require("fs").readFileSync("missing");
if (word === "--outside") require("fs").writeFileSync("/usr/greeting", "");
if (word === "--fail") {
  console.error(new TypeError("handled"));
  process.exit(1);
}
