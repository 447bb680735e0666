"""What a client may ask for."""

import time
from dataclasses import dataclass, field

MOST_PAGES = 32  # for each of the two links, so that watchers cannot crowd the players out
MOST_CONNECTIONS = 200  # likewise
MOST_STRANGERS = 128  # connections that have shown no secret yet; the oldest makes way
STRANGER_SECONDS = 10.0  # to show one
IDLE_SECONDS = 30.0
ACCEPT_SECONDS = 0.004  # between new connections. A refusal closes its own, so this paces every kind of flood
COMMAND_BYTES = 4_000
FRAME_BYTES = 4_000_000
MOST_FRAMES_ARRIVING = 3
PHOTO_BYTES = 25_000_000
PHOTO_MEGAPIXELS = 50
MOST_PHOTOS_WAITING = 3
ARRIVAL_SECONDS = 10.0  # for a command or a frame to arrive, and for a page to take a view
PHOTO_SECONDS = 90.0
REQUESTS = (100, 500)  # a second, and at one go: from one address, by one link
COMMANDS = (20, 60)  # from one page
FRAMES = (10, 20)
OPENINGS = (10, 80)  # of pages, by one link


@dataclass
class Allowance:
    """A token bucket."""

    rate: float
    burst: float
    used: float = 0.0
    at: float = field(default_factory=time.monotonic)

    def take(self) -> bool:
        now = time.monotonic()
        self.used, self.at = max(0.0, self.used - (now - self.at) * self.rate), now
        allowed = self.used + 1 <= self.burst
        self.used += allowed
        return allowed
