// Names and scores on a clear background, for a stream's browser source.

const RETRY_MS = 3000;

function card(name, seat, { scores, turn, winners, provisional }) {
  const box = document.createElement("p");
  box.dataset.seat = seat;
  box.classList.toggle("lit", turn === seat + 1 || (winners || []).includes(seat + 1));
  box.appendChild(document.createElement("bdi")).textContent = name;
  box.appendChild(document.createElement("b")).textContent = scores[seat] + (provisional ? "?" : "");
  return box;
}

let asked = 0;

async function show() {
  const own = ++asked;
  const state = await (await fetch("state.json")).json();
  if (own === asked && state.players) {
    document.body.textContent = "";
    document.body.append(...state.players.map((name, seat) => card(name, seat, state)));
  }
}

function listen() {
  const events = new EventSource("events");
  events.onopen = events.onmessage = () => show().catch(() => {});
  events.onerror = () => {
    events.close();
    setTimeout(listen, RETRY_MS);
  };
}

listen();
