"""The hub: rules, tracker, journal, presenter, simulation and command line."""
