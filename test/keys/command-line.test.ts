import { expect, test } from "vitest";
import { chainyard, folderWith } from "../cli/command-line.js";
import { problem } from "../support/client.js";
import { ownerKey, useKeys } from "./use-keys.js";

const service = useKeys();
const keys = (...args) =>
  chainyard(["keys", ...args], {
    cwd: folderWith(),
    env: { CHAINYARD_URL: service.running.url, CHAINYARD_API_KEY: ownerKey },
  });

test("chainyard keys prints only the secret to a pipe, and lists and revokes the key", async () => {
  const options = "--chain desk --user ada --expires 15m --max-cost 0.50/day --no-store".split(" ");
  const page = service.as((await keys("create", "page", ...options, "--vars", '{"plan": "free"}')).stdout.trim());
  expect((await page.get("/v1/caller")).key_name).toBe("page");

  const [listed] = (await keys("list", "--user", "ada", "--json")).json.keys;
  const max_cost = { amount: 0.5, per: "day" };
  expect(listed).toMatchObject({ chains: ["desk"], vars: { plan: "free" }, max_cost, spent: 0, store: false });
  expect(Date.parse(listed.expires_at) - Date.parse(listed.created_at)).toBeCloseTo(900_000, -5);

  expect((await keys("revoke", listed.id)).stdout).toBe(`${listed.id} is revoked.\n`);
  problem(await page.send("GET", "/v1/caller"), "unauthorized");
}, 60_000);
