"""From hypotheses to decisions: enter, revise, flag, ask.

Each part is a generator of decisions. `Tracker` carries each one out before the generator goes on, so `Situation`
then shows its effect. A judgement may be dropped at any `yield`, so a part changes its own state only after it.
"""
