"""The checks behind `companion doctor`. None of them changes anything."""
