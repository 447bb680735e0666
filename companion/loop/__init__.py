"""The loop that `play`, `replay` and `demo` share: frames to readings, readings and commands to a Status."""
