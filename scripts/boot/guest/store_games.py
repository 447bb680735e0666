"""Have the installed release store a finished game and an unfinished one, entered by its own tests' random players.

Its one argument is the folder of that release's source.
"""

import sys
from pathlib import Path
from random import Random

sys.path.append(sys.argv[1])

from companion.journal.journal import Journal
from companion.loop.referee import Referee
from tests.companion.loop.by_hand import new_game

with Journal(Path("/var/lib/azul")) as journal:
    referee = Referee(journal)
    new_game(referee, Random(1))
    new_game(referee, Random(2), steps=5)
