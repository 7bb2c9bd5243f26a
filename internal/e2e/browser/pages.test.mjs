// browser_test.go runs this, with a scratch HOME in a network namespace that has only loopback.
import assert from "node:assert/strict"
import { existsSync, readdirSync, truncateSync } from "node:fs"
import { createRequire } from "node:module"
import { join } from "node:path"
import { after, test } from "node:test"
import { Project, daysAgo } from "./project.mjs"
import { awkward, shop } from "./samples.mjs"

const { chromium } = createRequire(import.meta.url)(process.env.PLAYWRIGHT)
const browser = await chromium.launch({ executablePath: process.env.CHROMIUM, args: ["--disable-gpu", "--disable-quic", "--disable-sync"] })
after(() => browser.close())

const storefront = shop()
const lists = ["", "review", "learned", "stopped", "rules", "memories", "timeline", "contradictions", "compactions", "changes"]

/** Opens the printed address. The test fails on a request elsewhere, and on an error in the console. */
async function open(t, project, { flags = [], failsRequests = false } = {}) {
  const server = await project.serve(...flags)
  const { origin, hash } = new URL(server.url)
  const context = await browser.newContext({ viewport: { width: 1280, height: 800 }, locale: "en-GB" })
  const faults = []
  context.on("request", (request) => (request.url().startsWith(`${origin}/`) && !request.url().includes(hash.slice(7))) || faults.push(request.url()))
  context.on("weberror", (error) => faults.push(error.error().stack))
  context.on("console", (message) => message.type() === "error" && !(failsRequests && message.text().startsWith("Failed to load")) && faults.push(message.text()))
  t.after(async () => {
    await context.close()
    await server.stop()
    assert.deepEqual(faults, [])
  })
  const page = await context.newPage()
  const settled = () => page.locator("#view[aria-busy=false]").waitFor()
  await page.goto(server.url)
  await settled()
  return {
    page, server, origin, settled,
    sees: (text) => page.locator("main").getByText(text).first().waitFor(),
    lacks: (text) => page.locator("#view").getByText(text).first().waitFor({ state: "detached" }),
    press: (name, within = page) => within.getByRole("button", { name, exact: true }).first().click(),
    async go(view) {
      await page.evaluate((hash) => location.hash === hash || new Promise((done) => {
        addEventListener("hashchange", () => done(), { once: true })
        location.hash = hash
      }), `#/${view}`)
      await settled()
    },
  }
}

const overflow = (page) => page.evaluate(() => document.documentElement.scrollWidth - innerWidth)
const firstCompaction = (project) => `compaction?${new URLSearchParams({ id: project.json("audit-compactions").entries[0].id })}`

/** The texts whose contrast with their background is below WCAG's 4.5. */
const faintTexts = (page) => page.evaluate(() => {
  const luminance = (colour) => colour.match(/[\d.]+/g).slice(0, 3).map((n) => ((n / 255 + 0.055) / 1.055) ** 2.4).reduce((sum, n, i) => sum + n * [0.2126, 0.7152, 0.0722][i], 0.05)
  const ground = (element) => (getComputedStyle(element).backgroundColor === "rgba(0, 0, 0, 0)" ? ground(element.parentElement) : getComputedStyle(element).backgroundColor)
  return [...document.querySelectorAll("body *")].filter((element) => {
    const ratio = luminance(getComputedStyle(element).color) / luminance(ground(element))
    return [...element.childNodes].some((node) => node instanceof Text && node.data.trim()) && Math.max(ratio, 1 / ratio) < 4.5
  }).map((element) => element.textContent)
})

test("each view shows the store, legibly in light and dark, wide and narrow", async (t) => {
  const { page, go, sees } = await open(t, storefront)
  assert.ok(!page.url().includes("token"))
  const views = {
    "": "npm install zod", review: "push to main", learned: "lodash", stopped: "git push --force origin main", rules: "AGENTS.md:1",
    "rule?id=no-console-log": "Trace the checkout", memories: "port 8080", timeline: "see what took its place", "memory?id=cents": "Yen has no minor unit",
    contradictions: "Sessions are stored in Redis", compactions: "restored", [firstCompaction(storefront)]: "Prices are whole cents", changes: "Feature flags",
  }
  for (const [view, text] of Object.entries(views)) {
    await go(view)
    await sees(text)
    const grounds = new Set()
    for (const [colorScheme, width] of [["light", 1280], ["dark", 1280], ["light", 360]]) {
      await page.emulateMedia({ colorScheme })
      await page.setViewportSize({ width, height: 800 })
      grounds.add(await page.evaluate(() => getComputedStyle(document.body).backgroundColor))
      if (process.env.SCREENSHOTS) await page.screenshot({ path: join(process.env.SCREENSHOTS, `${view.split("?")[0] || "overview"}-${colorScheme}-${width}.png`) })
      assert.deepEqual(await faintTexts(page), [], `${view} in ${colorScheme}`)
      assert.ok((await overflow(page)) <= 0, `${view} is wider than ${width}`)
    }
    assert.equal(grounds.size, 2)
  }
})

test("the keyboard searches, filters and follows links, and back and reload keep the place", async (t) => {
  const { page, sees, lacks, go } = await open(t, storefront)
  const tabTo = async (text) => {
    for (let i = 0; i < 60; i++) {
      await page.keyboard.press("Tab")
      const [focused, outline] = await page.evaluate(() => [document.activeElement.textContent, getComputedStyle(document.activeElement.closest(".clamped") ?? document.activeElement).outlineStyle])
      if (focused === text) return assert.equal(outline, "solid")
    }
    assert.fail(`Tab never reaches ${text}`)
  }
  await page.keyboard.press("/")
  await page.locator("input[name=q]:focus").waitFor()
  await page.keyboard.type("server port")
  await lacks("Stripe")
  await tabTo("The dev server listens on port 8080")
  await page.keyboard.press("Enter")
  await sees("Earlier values")
  await page.goBack()
  await page.reload()
  assert.equal(await page.getByLabel("Search").inputValue(), "server port")
  await page.getByLabel("As of").fill(daysAgo(10).slice(0, 10))
  await sees("port 3000")
  await lacks("port 8080")
  await page.getByRole("link", { name: "Timeline" }).click()
  await sees("began")
  assert.equal(await page.getByLabel("Search").inputValue(), "server port")

  await go("stopped")
  await page.getByRole("link", { name: "Next" }).click()
  await sees("26–50 of 59")

  await go("rule?id=no-force-push")
  await tabTo("Mute")
  await page.keyboard.press("Enter")
  await sees("switched off")
  assert.equal(storefront.shell("git push --force"), "")
  await tabTo("Undo")
  await page.keyboard.press("Enter")
  await lacks("switched off")
  assert.match(storefront.shell("git push --force"), /deny/)
})

test("rules and memories are reviewed, confirmed and resolved, and each is undone", async (t) => {
  const { page, go, sees, lacks, press } = await open(t, storefront)
  const item = (text) => page.locator("#view li", { hasText: text })
  await page.locator("#waiting", { hasText: "2" }).waitFor()
  await press("Accept", item("--no-verify"))
  await page.locator("#waiting", { hasText: "1" }).waitFor()
  assert.match(storefront.shell("git commit --no-verify"), /deny/)
  await press("Reject", item("push to main"))
  await lacks("push to main")
  await press("Undo")
  await sees("push to main")

  await go("rule?id=no-any")
  await press("Confirm")
  await sees("is denied")
  assert.match(storefront.edit("src/a.ts", "b as any\n"), /deny/)
  await press("Unconfirm")
  await sees("the agent is told")

  await go("contradictions")
  await press("Keep this one")
  await sees("No contradictions found")
  assert.equal(storefront.json("show", "postgres").state, "contradicted")
  storefront.cli("remember", "Refunds take five days")
  await go("changes")
  await press("Undo", item("Resolve"))
  await sees("Undo of change")
  assert.equal(storefront.json("show", "postgres").state, "current")
  assert.equal(storefront.json("recall", "refunds").memories.length, 1)
})

test("stored text stays text", async (t) => {
  const project = awkward()
  const { page, go, sees } = await open(t, project)
  await page.setViewportSize({ width: 360, height: 800 })
  const details = ["rule?id=odd", "memory?id=..", `memory?id=${encodeURIComponent("a/b?c=<i>#d")}`, firstCompaction(project)]
  for (const view of [...lists.filter((view) => view !== "learned"), ...details]) {
    await go(view)
    await sees("<img src=x onerror=")
    assert.equal(await page.locator("#made, main img, a:not([href^='#/'])").count(), 0, view)
    assert.doesNotMatch(await page.locator("body").textContent(), /\u202e/, view)
    assert.ok((await overflow(page)) <= 0, `${view} is wider than the window`)
  }
  await go("review")
  await sees("<U+202E>right")
})

test("without a store each view says what to do, and none makes one", async (t) => {
  const project = new Project("new")
  const { page, go } = await open(t, project)
  for (const view of lists) {
    await go(view)
    assert.ok((await page.locator(".empty:not([role=alert])").count()) > 0, view)
    if (process.env.SCREENSHOTS && !view) await page.screenshot({ path: join(process.env.SCREENSHOTS, "empty.png") })
  }
  assert.ok(!existsSync(join(project.store, "db")))
})

test("the page says what is wrong", async (t) => {
  const project = new Project("troubled")
  project.cli("remember", "Prices are whole cents")
  const { page, origin, server, go, sees } = await open(t, project, { flags: ["--read-only"], failsRequests: true })
  await go("changes")
  await sees("so it changes nothing")
  assert.ok(await page.getByRole("button", { name: "Undo" }).isDisabled())
  await go("memory?id=nothing")
  await sees("Not found")

  const stranger = await browser.newPage()
  await stranger.goto(origin)
  await stranger.getByText("This tab has no valid token").waitFor()
  await stranger.close()

  const db = join(project.store, "db")
  for (const table of readdirSync(db).filter((name) => name.endsWith(".sst"))) truncateSync(join(db, table), 10)
  await go("")
  await sees("The store is damaged")
  await server.stop()
  await go("review")
  await sees("The dashboard has stopped")
})
