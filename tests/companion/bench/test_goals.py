from companion.bench import goals, processes, steps
from companion.errors import CompanionError
from companion.simulation import Simulation, Story
from companion.simulation.grading import Grade


def restless_rows(monkeypatch, tmp_path, follow):
    """With the filming and the measures, which take minutes, replaced by set figures."""
    figures = {"pictures": {"seconds": 10.0}, "replay": {"seconds": 26.0, "megabytes": 180.0}}
    monkeypatch.setattr(goals, "write_video", lambda *_: None)
    monkeypatch.setattr(processes, "measure", lambda name, film: figures[name])
    monkeypatch.setattr(steps, "follow", follow)
    return list(goals.restless_rows(Simulation(Story("classic", rounds=1)), tmp_path / "film.mp4", 1))


def test_a_restless_film_is_held_to_its_own_goals(monkeypatch, tmp_path):
    def follow(film, simulation):
        assert simulation.truth()["restless"] == ["sway", "shadows", "fidget"]
        return steps.Timings(marks=Grade(moves=3, right=3, delays=[0.2, 0.5, 3.0]))

    rows = restless_rows(monkeypatch, tmp_path, follow)
    assert [(row.most, row.met) for row in rows] == [(None, None), (25, False), (300, True), (0.6, True), (0, True)]


def test_a_restless_film_that_is_not_followed_says_so(monkeypatch, tmp_path):
    def follow(film, simulation):
        raise CompanionError("not followed")

    last = restless_rows(monkeypatch, tmp_path, follow)[-1]
    assert (last.value, last.note) == (None, "not followed")
