"""Prints each move and whose turn it is: python turn_light.py WATCH_URL. Put your own light's call in `light`."""

import json
import sys
from urllib.request import urlopen


def light(player: int | None) -> None:
    print(f"Player {player} is next." if player else "The round is over.", flush=True)


with urlopen(sys.argv[1] + "events") as stream:
    print("Listening.", flush=True)
    for line in stream:
        if line.startswith(b"data: ") and (event := json.loads(line[6:]))["type"] == "move":
            print(f"Player {event['player']} took {event['count']}.")
            light(event["next"])
