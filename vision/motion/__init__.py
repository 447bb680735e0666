"""The first stage, on each frame's tiny grey view: what moves, once the camera and the light are taken out."""
