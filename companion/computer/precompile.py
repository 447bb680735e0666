"""Compile the engine for every game, so that nobody waits for it later: python -m companion.computer.precompile"""

from companion.computer.engines import OwnEngines
from companion.rules import GAMES, PLAYERS

if __name__ == "__main__":
    for game in GAMES:
        print(f"    {game}", flush=True)
        OwnEngines().engine(game, PLAYERS[0])
