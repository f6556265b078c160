const form = document.querySelector("form");
const problem = form.querySelector(".problem");

if (new URLSearchParams(location.search).has("spent")) {
  problem.textContent = "That link has been used, or is over an hour old. Give a token, or start the server again for a new link.";
  problem.hidden = false;
}

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  const body = JSON.stringify({ token: form.token.value });
  try {
    const reply = await fetch("/signin", { method: "POST", headers: { "Content-Type": "application/json" }, body });
    if (reply.ok) return location.assign(`/${location.hash}`);
    problem.textContent = (await reply.json()).error.message;
  } catch {
    problem.textContent = "The server cannot be reached. Check that it is running, and try again.";
  }
  problem.hidden = false;
});
