from dataclasses import replace

from companion.simulation import Simulation

COVERED_SECONDS = 40


class Evening:
    """Feeds a simulated game to the appliance, and stops wherever the test wants a hand in it."""

    def __init__(self, appliance, story):
        self.appliance, self.simulation = appliance, Simulation(story)
        self.readings, self.late, self.time = self.simulation.readings(), 0.0, 0.0
        self.covered, self.last, self.kinds = None, None, set()

    def until(self, wanted):
        shown = None
        for time, reading in self.readings:
            self.time, self.last = time + self.late, reading or self.last
            self.show(reading)
            status = self.appliance.status
            if (moment := (status.history, status.flags, status.question)) != shown:
                shown = moment
                self.kinds.add(self.appliance.view.kind)
            if wanted(status):
                return self.appliance.view
        raise AssertionError("the game ended first")

    def show(self, reading):
        if reading and self.covered:
            seat, before = self.covered
            reading = replace(reading, boards=(*reading.boards[:seat], before, *reading.boards[seat + 1 :]))
        self.appliance.see(self.time, reading and replace(reading, time=self.time))

    def moves(self, count):
        return self.until(lambda status: status.history and len(status.history.turns) >= count)

    def move_under_a_sleeve(self):
        """The next player's board stays covered through their move and the one after it."""
        history = self.appliance.status.history
        seat = history.started.seats[history.state.turn]
        self.covered = (seat, replace(self.last.boards[seat], clear=False))
        truth = [move for round_ in self.simulation.truth()["rounds"] for move in round_["moves"]]
        ends = truth[len(history.turns) + 1]["time"] + self.late
        self.until(lambda _: self.time > ends and self.last.still)
        for _ in range(COVERED_SECONDS):
            self.time, self.late = self.time + 1, self.late + 1
            self.show(None)
        self.covered = None

    def restart(self):
        self.appliance.switch_off()
        self.appliance.switch_on()
        self.show(self.last)
