"""Turns the referee's status into screens and sentences, and touches into commands. It loads no Kivy or OpenCV."""
