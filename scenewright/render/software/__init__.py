"""The back end for machines without OpenGL: Mitsuba traces rays, and NumPy shades."""
