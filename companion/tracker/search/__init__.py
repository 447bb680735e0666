"""From a history, an observation and a budget to ranked hypotheses. Nothing here decides or knows the time."""
