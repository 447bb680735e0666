"""Turns the referee's status into screens and sentences, and touches into commands. It needs neither Kivy nor OpenCV."""
