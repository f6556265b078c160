const form = document.querySelector("form");
const problem = form.querySelector(".problem");
const given = new URLSearchParams(location.search);

/** To where the link pointed, which can only be a page of this server. */
function goOn() {
  const path = given.get("next") ?? "";
  location.replace(location.origin + (path.startsWith("/") ? path : "/") + location.hash);
}

if (given.has("next")) fetch("/signin/user").then(async (reply) => (await reply.json()).user && goOn());

if (given.has("spent")) {
  problem.textContent = "That link has been used, or is over an hour old. Give a token, or start the server again for a new link.";
  problem.hidden = false;
}

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  const body = JSON.stringify({ token: form.token.value });
  try {
    const reply = await fetch("/signin", { method: "POST", headers: { "Content-Type": "application/json" }, body });
    if (reply.ok) return goOn();
    problem.textContent = (await reply.json()).error.message;
  } catch {
    problem.textContent = "The server cannot be reached. Check that it is running, and try again.";
  }
  problem.hidden = false;
});
