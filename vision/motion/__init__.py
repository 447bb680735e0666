"""The first stage, on every frame's tiny grey view: take out the camera's motion and the light's, and see what is left."""
