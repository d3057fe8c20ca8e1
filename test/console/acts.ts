/** A file for a file field. */
export const fileOf = (name, content) => ({ name, mimeType: "application/octet-stream", buffer: Buffer.from(content) });

/** Says yes to the next question that the browser asks. */
export const agree = (tab) => tab.page.once("dialog", (dialog) => dialog.accept());

/** The next such request reaches the service, and its reply never reaches the page. */
export function loseNextReply(tab, pattern, method = "POST") {
  let isLost = false;
  return tab.page.route(pattern, async (route) => {
    if (isLost || route.request().method() !== method) return route.continue();
    isLost = true;
    await route.fetch();
    await route.abort();
  });
}
